package org.splicesig.internal.run;

import static org.splicesig.internal.run.AbstractQueue.NEVER;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.splicesig.spi.Chain;

/**
 * A thread that waits, either for room in a queue or for its end. It sleeps without the queue's
 * lock, so a virtual thread gives up its carrier, and it is woken alone.
 */
public final class Waiter extends Chain.Link<Waiter> {
  final Thread thread;
  final boolean wantsRoom;

  private volatile boolean admitted;
  private volatile boolean signalled;

  Waiter(Thread thread, boolean wantsRoom) {
    this.thread = thread;
    this.wantsRoom = wantsRoom;
  }

  /** Tells the thread that the queue has accepted what it was waiting to submit. */
  public void admit() {
    admitted = true;
    signal();
  }

  boolean isAdmitted() {
    return admitted;
  }

  /** Ends the current sleep, or the next. A signal that an error cut short can be sent again. */
  void signal() {
    if (!thread.equals(Thread.currentThread())) {
      signalled = true;
      LockSupport.unpark(thread);
    }
  }

  /**
   * Forgets earlier signals. Called under the lock, as the thread looks at what they were about.
   */
  void clearSignal() {
    signalled = false;
  }

  /** Makes the calling thread wait, for at most {@code nanos}, until this one has exited. */
  void awaitExit(long nanos) {
    if (nanos == NEVER) {
      Uninterruptibles.joinUninterruptibly(thread);
    } else {
      Uninterruptibles.joinUninterruptibly(thread, nanos, TimeUnit.NANOSECONDS);
    }
  }

  /** Sleeps until a signal, an interrupt, or the end of {@code nanos}. */
  void sleep(long nanos) {
    long start = System.nanoTime();
    long left = nanos;
    while (!signalled && left > 0 && !thread.isInterrupted()) {
      if (nanos == NEVER) {
        LockSupport.park(this);
      } else {
        LockSupport.parkNanos(this, left);
        left = nanos - (System.nanoTime() - start);
      }
    }
  }
}
