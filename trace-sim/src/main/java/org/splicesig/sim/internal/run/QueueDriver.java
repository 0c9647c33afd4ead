package org.splicesig.sim.internal.run;

import org.splicesig.Driven;

/**
 * One thread's time, shared between a queue and its arrivals. As in the paper, what has arrived is
 * taken in before the queue's next step.
 */
record QueueDriver(ReplayClock clock, Driven queue) {
  /** Works and waits until {@code time}. It may end later, since a step cannot be cut short. */
  void runUntil(long time) {
    for (long now = clock.now(); now < time; now = clock.now()) {
      long due = queue.nanosUntilDue();
      if (due == 0) {
        queue.process();
      } else {
        clock.waitUntil(now + Math.min(due, time - now));
      }
    }
  }

  /** Works and waits until the queue has nothing in sight. */
  void runOut() {
    for (long due = queue.nanosUntilDue(); due != Long.MAX_VALUE; due = queue.nanosUntilDue()) {
      clock.spend(due);
      queue.process();
    }
  }
}
