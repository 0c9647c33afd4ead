package org.splicesig.schemes.flow.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Datagrams between the socket and their reader, bounded in bytes. One that finds no room is
 * dropped and counted, and never displaces another. Safe for any thread.
 */
public final class DatagramBuffer {
  /** What a datagram costs beside its bytes, so that empty ones are bounded too. */
  static final int DATAGRAM_BYTES = 32;

  private final Queue<byte[]> datagrams = new ArrayDeque<>();
  private long room;
  private long dropped;
  private boolean closed;

  public DatagramBuffer(long maxBytes) {
    room = maxBytes;
  }

  /** Adds a datagram if there is room. Never waits. */
  public synchronized void offer(byte[] datagram) {
    if (room < DATAGRAM_BYTES + datagram.length) {
      dropped++;
      return;
    }
    room -= DATAGRAM_BYTES + datagram.length;
    datagrams.add(datagram);
    notifyAll();
  }

  /** Returns the oldest datagram, or null if the time passes or the inbox is closed and empty. */
  public synchronized byte @Nullable [] poll(long timeoutNanos) throws InterruptedException {
    for (long left = timeoutNanos; datagrams.isEmpty() && !closed && left > 0; ) {
      long start = System.nanoTime();
      NANOSECONDS.timedWait(this, left);
      left -= System.nanoTime() - start;
    }
    byte[] datagram = datagrams.poll();
    if (datagram != null) {
      room += DATAGRAM_BYTES + datagram.length;
    }
    return datagram;
  }

  public synchronized long dropped() {
    return dropped;
  }

  /** Ends all waiting, now and later. What is here can still be taken. */
  public synchronized void close() {
    closed = true;
    notifyAll();
  }
}
