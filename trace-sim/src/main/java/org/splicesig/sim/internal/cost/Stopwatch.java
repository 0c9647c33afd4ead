package org.splicesig.sim.internal.cost;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;

/** Times work by the thread's CPU time, which other programs on the machine disturb least. */
public final class Stopwatch {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private Stopwatch() {}

  /**
   * Returns the nanoseconds that {@code work} takes, from the fastest of several slices: the early
   * ones run before the compiler has. Work that outlasts its slices gets fewer of them.
   */
  public static double time(Duration budget, Runnable work) {
    long slice = budget.toNanos() / 10;
    double best = Double.MAX_VALUE;
    long end = now() + budget.toNanos();
    for (int slices = 0; slices < 2 || now() < end; slices++) {
      long start = now();
      int runs = 0;
      do {
        work.run();
        runs++;
      } while (now() - start < slice);
      best = Math.min(best, (double) (now() - start) / runs);
    }
    return best;
  }

  private static long now() {
    return THREADS.getCurrentThreadCpuTime();
  }
}
