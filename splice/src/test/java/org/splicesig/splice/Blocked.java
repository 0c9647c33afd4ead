package org.splicesig.splice;

import java.util.concurrent.locks.LockSupport;
import org.splicesig.internal.run.Waiter;

/** A thread that a queue has made wait. */
final class Blocked {
  private Blocked() {}

  /** Runs {@code task} on a new thread, and returns the thread once it sleeps in the queue. */
  static Thread in(Runnable task) throws InterruptedException {
    Thread thread = new Thread(task);
    thread.start();
    while (!(LockSupport.getBlocker(thread) instanceof Waiter)) {
      if (!thread.isAlive()) {
        throw new AssertionError("the thread did not wait");
      }
      Thread.sleep(1);
    }
    return thread;
  }
}
