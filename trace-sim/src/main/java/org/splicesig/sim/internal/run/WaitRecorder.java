package org.splicesig.sim.internal.run;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/**
 * Records when work fell due and when it was done. Every wait is counted from when the work was
 * due, not from when a busy queue got round to accepting it.
 */
public final class WaitRecorder {
  /** Overload is more than this much work waiting. */
  public static final long PATIENCE = TimeUnit.SECONDS.toNanos(1);

  private static final int SLICES = 120;
  private static final List<Double> PERCENTILES =
      List.of(1.0, 10.0, 25.0, 50.0, 65.0, 75.0, 85.0, 90.0, 95.0, 98.0, 99.0, 99.5, 99.9, 99.99);

  private static final class SliceCounts {
    long arrived;
    long due;
    long done;
    double waited;
    long worstWait;
    long timed;
    double latency;
  }

  private final long sliceNanos;
  private final long patience;
  private final List<SliceCounts> tallies =
      Stream.generate(SliceCounts::new).limit(SLICES).toList();
  private final Histogram latencies = new Histogram(3);
  private long overloadAt = Long.MAX_VALUE;

  public WaitRecorder(long durationNanos, long patience) {
    sliceNanos = (durationNanos + SLICES - 1) / SLICES;
    this.patience = patience;
  }

  private SliceCounts at(long time) {
    return tallies.get((int) Math.min(SLICES - 1, time / sliceNanos));
  }

  public void arrived(long time) {
    if (time < SLICES * sliceNanos) {
      at(time).arrived++;
    }
  }

  /** Records work that fell due at {@code since} and is done. */
  public void done(long since, long now) {
    SliceCounts tally = at(since);
    tally.due++;
    tally.waited += (double) (now - since);
    tally.worstWait = Math.max(tally.worstWait, now - since);
    if (now < SLICES * sliceNanos) {
      at(now).done++;
    }
    if (now - since > patience) {
      overloadAt = Math.min(overloadAt, since + patience);
    }
  }

  /** Records a latency that someone felt. */
  public void timed(long since, long now) {
    latencies.recordValue(now - since);
    SliceCounts tally = at(since);
    tally.timed++;
    tally.latency += (double) (now - since);
  }

  public boolean overloaded() {
    return overloadAt != Long.MAX_VALUE;
  }

  public QueueTimings close() {
    List<QueueTimings.TimeSlice> slices = new ArrayList<>();
    long waiting = 0;
    for (SliceCounts tally : tallies) {
      waiting += tally.due - tally.done;
      slices.add(
          new QueueTimings.TimeSlice(
              (slices.size() + 1.0) * sliceNanos / 1e9,
              tally.arrived * 1e9 / sliceNanos,
              waiting,
              tally.waited / Math.max(1, tally.due) / 1e6,
              tally.worstWait / 1e6,
              tally.timed == 0 ? null : tally.latency / tally.timed / 1e6));
    }
    return new QueueTimings(
        patience / 1e6,
        overloaded() ? overloadAt / 1e9 : null,
        Latency.of(latencies),
        PERCENTILES.stream()
            .filter(p -> latencies.getTotalCount() * (100 - p) >= 100)
            .map(p -> new QueueTimings.Percentile(p, latencies.getValueAtPercentile(p) / 1e6))
            .toList(),
        slices);
  }
}
