package org.splicesig.schemes.flow.internal;

import java.util.ArrayList;
import java.util.List;

/** The payloads that wait to be signed, and when they are due. Times are in nanoseconds. */
public final class OpenBlock {
  /** A block is full at this many bytes of datagrams, however few packets that is. */
  static final long MAX_BYTES = 32 << 20;

  private final int maxPackets;
  private final int overhead;
  private final long period;
  private List<byte[]> payloads = new ArrayList<>();
  private long bytes;
  private long openedAt;

  public OpenBlock(int maxPackets, int overhead, long period) {
    this.maxPackets = maxPackets;
    this.overhead = overhead;
    this.period = period;
  }

  public boolean isEmpty() {
    return payloads.isEmpty();
  }

  public boolean isFull() {
    return payloads.size() >= maxPackets || bytes >= MAX_BYTES;
  }

  /** Adds to a block that is not full. The first payload starts the period. */
  public void add(byte[] payload, long now) {
    if (payloads.isEmpty()) {
      openedAt = now;
    }
    payloads.add(payload);
    bytes += overhead + payload.length;
  }

  /** Returns the time until the block must be signed. An empty one never must. */
  public long untilDue(long now) {
    if (payloads.isEmpty()) {
      return Long.MAX_VALUE;
    }
    return isFull() ? 0 : Math.max(0, period - (now - openedAt));
  }

  /** Returns the payloads, and begins an empty block. */
  public List<byte[]> take() {
    List<byte[]> taken = payloads;
    payloads = new ArrayList<>();
    bytes = 0;
    return taken;
  }
}
