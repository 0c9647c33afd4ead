package org.splicesig.internal.run;

import static org.splicesig.internal.run.AbstractQueue.NEVER;

import java.util.OptionalLong;
import java.util.function.LongSupplier;

/** When time alone gives a queue work: a delay or a deadline, or the end of a timed close. */
final class Schedule {
  private long setAt;
  private long delay = NEVER;

  /** In real time, whatever the queue's clock. */
  private OptionalLong giveUpAt = OptionalLong.empty();

  /** Notes that a step is due {@code delay} after {@code now}, on the queue's clock. */
  void set(long now, long delay) {
    setAt = now;
    this.delay = delay;
  }

  /** Notes the patience of a close that cannot wait, unless an earlier one had less. */
  void giveUpWithin(long nanos) {
    if (nanos < RunOptions.MAX_NANOS && nanos < untilGivingUp()) {
      giveUpAt = OptionalLong.of(System.nanoTime() + nanos);
    }
  }

  long untilGivingUp() {
    return giveUpAt.isEmpty() ? NEVER : Math.max(0, giveUpAt.getAsLong() - System.nanoTime());
  }

  long untilDue(LongSupplier clock) {
    long untilStep = delay == NEVER ? NEVER : Math.max(0, delay - (clock.getAsLong() - setAt));
    return Math.min(untilStep, untilGivingUp());
  }
}
