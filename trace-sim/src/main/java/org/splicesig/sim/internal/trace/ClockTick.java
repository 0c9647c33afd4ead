package org.splicesig.sim.internal.trace;

import java.io.IOException;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Finds and undoes a coarse clock. A <i>tick</i> is the step of the clock that recorded a trace. A
 * one-second clock gives all of a second's messages one time, and played like that they would share
 * one batch and never wait for the key.
 */
public final class ClockTick {
  private static final long FINEST = 10_000;

  /** A day, an hour, a minute, a second, 100 ms and 10 ms, in microseconds. */
  private static final long[] USUAL = {
    86_400_000_000L, 3_600_000_000L, 60_000_000, 1_000_000, 100_000, FINEST
  };

  /** It takes this many steps between times to believe in any other tick, such as 5 seconds. */
  private static final int ENOUGH_STEPS = 10;

  /** The share of steps that must be whole ticks. A few rows may come from a finer clock. */
  private static final double MOST = 0.9;

  private ClockTick() {}

  /** Returns the tick in microseconds, or 0 if it is under 10 ms. */
  static long find(TraceRows rows) {
    var all = steps(rows).summaryStatistics();
    if (all.getCount() == 0) {
      return 0;
    }
    long shortest = all.getCount() >= ENOUGH_STEPS ? all.getMin() : 0;
    return LongStream.concat(Arrays.stream(USUAL), LongStream.of(shortest))
        .filter(tick -> tick >= FINEST)
        .filter(
            tick -> steps(rows).filter(step -> step % tick == 0).count() >= MOST * all.getCount())
        .max()
        .orElse(0);
  }

  /** Returns whether any two rows have the same time. */
  public static boolean isShared(TraceRows rows) {
    return steps(rows).count() < rows.size() - 1;
  }

  /** Returns the distances from each time to the next that differs. */
  private static LongStream steps(TraceRows rows) {
    return IntStream.range(1, rows.size())
        .mapToLong(row -> time(rows, row) - time(rows, row - 1))
        .filter(step -> step > 0);
  }

  /** Rounds to a millisecond, since Slack numbers a second's messages in its last digits. */
  private static long time(TraceRows rows, int row) {
    return (rows.micros(row) + 500) / 1000 * 1000;
  }

  /**
   * Returns the trace with each message at a random moment of its tick, as independent arrivals
   * would be. None passes a message that was recorded later.
   */
  public static Trace spread(Trace trace, long seed) throws IOException {
    TraceRows rows = trace.rows();
    SplittableRandom random = new SplittableRandom(seed).split();
    try (TraceRows.Appender spread = new TraceRows.Appender()) {
      for (int row = 0, next = 0; row < rows.size(); row++) {
        long start = time(rows, row);
        while (next < rows.size() && time(rows, next) == start) {
          next++;
        }
        long room = next < rows.size() ? time(rows, next) - start : Long.MAX_VALUE;
        long micros = start + random.nextLong(Math.min(trace.tickMicros(), room));
        spread.add(micros, rows.user(row), rows.conversation(row), rows.bytes(row));
      }
      return trace.with(spread.finish().sorted());
    }
  }
}
