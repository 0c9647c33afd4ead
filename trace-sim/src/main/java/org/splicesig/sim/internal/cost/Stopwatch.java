package org.splicesig.sim.internal.cost;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;

/** Times work by the thread's CPU time, which other programs on the machine disturb least. */
public final class Stopwatch {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  /** A slice is a gain if it takes less than this share of the best before it. */
  private static final double GAIN = 0.9;

  private Stopwatch() {}

  /**
   * Returns the nanoseconds that {@code work} takes, from the fastest of several slices. The early
   * ones run before the compiler has, so it goes on until {@code budget} has passed with no gain
   * and with nothing compiled, for at most 20 budgets.
   */
  public static double time(Duration budget, Runnable work) {
    long slice = budget.toNanos() / 5;
    double best = Double.MAX_VALUE;
    long end = now() + budget.toNanos();
    long latest = now() + 20 * budget.toNanos();
    while (now() < Math.min(end, latest)) {
      long compiled = compiled();
      long start = now();
      int runs = 0;
      do {
        work.run();
        runs++;
      } while (now() - start < slice);
      double mean = (double) (now() - start) / runs;
      if (mean < best * GAIN || compiled() > compiled) {
        end = now() + budget.toNanos();
      }
      best = Math.min(best, mean);
    }
    return best;
  }

  private static long compiled() {
    CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    return compiler == null ? 0 : compiler.getTotalCompilationTime();
  }

  private static long now() {
    return THREADS.getCurrentThreadCpuTime();
  }
}
