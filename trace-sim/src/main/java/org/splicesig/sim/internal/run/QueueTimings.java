package org.splicesig.sim.internal.run;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a queue kept up.
 *
 * @param patienceMs the longest that work may wait
 * @param overloadBeganS when some work had first waited too long; null if none did
 * @param backlog the run in slices of equal length
 */
public record QueueTimings(
    double patienceMs,
    @Nullable Double overloadBeganS,
    Latency latencyMs,
    List<Percentile> distribution,
    List<TimeSlice> backlog) {
  public record Percentile(double percentile, double ms) {}

  /**
   * One stretch of a run.
   *
   * @param timeS its end
   * @param perSecond the rate at which messages came
   * @param waiting the messages that were due and not done at its end
   * @param worstWaitMs the longest wait of those that fell due in it
   * @param latencyMs the mean over those that were timed; null if none were
   */
  public record TimeSlice(
      double timeS,
      double perSecond,
      long waiting,
      double meanWaitMs,
      double worstWaitMs,
      @Nullable Double latencyMs) {}

  public boolean overloaded() {
    return overloadBeganS != null;
  }
}
