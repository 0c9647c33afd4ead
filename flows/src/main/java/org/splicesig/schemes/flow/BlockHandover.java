package org.splicesig.schemes.flow;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.List;
import org.splicesig.schemes.flow.internal.OpenBlock;

/** Hands the open block from the threads that fill it to the one that signs it. */
final class BlockHandover {
  private final OpenBlock block;
  private long submitted;
  private boolean closed;

  BlockHandover(OpenBlock block) {
    this.block = block;
  }

  /** Waits for room and adds the payload. Returns false, and adds nothing, once closed. */
  synchronized boolean put(byte[] payload) throws InterruptedException {
    while (block.isFull() && !closed) {
      wait();
    }
    if (closed) {
      return false;
    }
    boolean first = block.isEmpty();
    block.add(payload, System.nanoTime());
    submitted++;
    if (first || block.isFull()) {
      notifyAll();
    }
    return true;
  }

  /** Waits until the block is due. Closing makes it due; returns false if it is empty then. */
  synchronized boolean awaitDue() throws InterruptedException {
    for (long wait; !closed && (wait = block.untilDue(System.nanoTime())) > 0; ) {
      NANOSECONDS.timedWait(this, wait);
    }
    return !block.isEmpty();
  }

  synchronized List<byte[]> take() {
    notifyAll();
    return block.take();
  }

  synchronized long submitted() {
    return submitted;
  }

  synchronized void close() {
    closed = true;
    notifyAll();
  }
}
