package org.splicesig.netty.internal.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Collects a reply in pooled slices, and grows the request's lease if they outgrow it. */
final class ReplyBuffer extends OutputStream {
  private final ByteBufAllocator allocator;
  private final MemoryBudget.Lease lease;
  private final List<ByteBuf> slices = new ArrayList<>(1);
  private ByteBuf last;
  private long capacity;

  ReplyBuffer(ByteBufAllocator allocator, MemoryBudget.Lease lease, long expectedBytes) {
    this.allocator = allocator;
    this.lease = lease;
    last = addSlice((int) Math.min(expectedBytes, Reply.SLICE));
  }

  private ByteBuf addSlice(int bytes) {
    capacity += bytes;
    lease.growTo(capacity);
    ByteBuf slice = ReplySlicePool.take(allocator, bytes);
    slices.add(slice);
    return slice;
  }

  @Override
  public void write(int b) {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    for (int done = 0; done < length; ) {
      if (!last.isWritable()) {
        last = addSlice((int) Math.min(Math.max(capacity, length - done), Reply.SLICE));
      }
      int step = Math.min(length - done, last.writableBytes());
      last.writeBytes(bytes, offset + done, step);
      done += step;
    }
  }

  /** Hands the slices over, and gives back all of the lease that they do not need. */
  Reply finish() {
    lease.shrinkTo(capacity);
    return new Reply(200, Reply.JSON, Map.of(), slices);
  }

  void discard() {
    slices.forEach(ByteBuf::release);
  }
}
