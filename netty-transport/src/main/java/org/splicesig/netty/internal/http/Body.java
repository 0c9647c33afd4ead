package org.splicesig.netty.internal.http;

import io.netty.buffer.ByteBuf;
import java.util.Arrays;

/**
 * A request's body. It is charged as it arrives and not as it was declared, so a client holds no
 * more memory than it has spent bandwidth on.
 */
public final class Body {
  private static final byte[] EMPTY = {};

  private final MemoryBudget.Lease lease;
  private final int maxLength;
  private byte[] bytes = EMPTY;
  private int length;

  Body(MemoryBudget.Lease lease, int maxLength) {
    this.lease = lease;
    this.maxLength = maxLength;
  }

  /** Returns the array whose first {@link #length} bytes are the body. */
  public byte[] array() {
    return bytes;
  }

  public int length() {
    return length;
  }

  void append(ByteBuf content) {
    int count = content.readableBytes();
    if (count > maxLength - length) {
      throw new Problem(413, "the body has more than the limit of " + maxLength + " bytes");
    }
    if (count > bytes.length - length) {
      int capacity = (int) Math.min(2L * (length + count), maxLength);
      lease.grow(capacity - bytes.length);
      bytes = Arrays.copyOf(bytes, capacity);
    }
    content.readBytes(bytes, length, count);
    length += count;
  }

  void release() {
    lease.shrink(bytes.length);
    bytes = EMPTY;
    length = 0;
  }
}
