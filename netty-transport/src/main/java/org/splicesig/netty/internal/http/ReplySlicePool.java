package org.splicesig.netty.internal.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.UnpooledDirectByteBuf;
import java.nio.ByteBuffer;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Semaphore;

/**
 * Buffers for replies. Netty's allocator hands a large reply's memory back to the system at once,
 * and clearing it again took a seventh of a busy reader's time, so some full slices are kept here.
 */
final class ReplySlicePool {
  private static final int KEPT = 96;
  private static final BlockingQueue<ByteBuffer> IDLE = new ArrayBlockingQueue<>(KEPT);
  private static final Semaphore UNMADE = new Semaphore(KEPT);

  private ReplySlicePool() {}

  static ByteBuf take(ByteBufAllocator allocator, int bytes) {
    ByteBuffer memory = bytes == Reply.SLICE ? IDLE.poll() : null;
    if (memory == null && bytes == Reply.SLICE && UNMADE.tryAcquire()) {
      memory = ByteBuffer.allocateDirect(bytes);
    }
    return memory == null ? allocator.ioBuffer(bytes, bytes) : new Kept(allocator, memory).clear();
  }

  private static final class Kept extends UnpooledDirectByteBuf {
    private final ByteBuffer memory;

    Kept(ByteBufAllocator allocator, ByteBuffer memory) {
      super(allocator, memory, memory.capacity());
      this.memory = memory;
    }

    @Override
    protected void deallocate() {
      IDLE.add(memory);
    }
  }
}
