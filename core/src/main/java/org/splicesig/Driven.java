package org.splicesig;

/**
 * A queue with no thread, which works when its owner calls {@link #process}: from an event loop, a
 * test or a virtual clock. A {@code submit} that must wait, and {@code close}, drive it themselves.
 */
public interface Driven {
  /**
   * Does one step of work, which is at most one batch signed or one force, and runs the callbacks
   * that result. Returns how much it did; 0 means that nothing can be done now. Calls do not
   * overlap: one that comes during another returns 0. An error that cuts the step short ends the
   * queue, and is thrown.
   */
  int process();

  /**
   * Returns the nanoseconds, on the queue's clock, until {@link #process} has work that comes by
   * time alone: 0 if it may have work now, {@link Long#MAX_VALUE} if none is in sight.
   */
  long nanosUntilDue();
}
