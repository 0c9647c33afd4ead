package org.splicesig.sim.internal.run;

import org.HdrHistogram.Histogram;

/** Milliseconds, to three significant digits; all 0 if nothing was timed. */
public record Latency(long count, double mean, double p50, double p90, double p99, double max) {
  static Latency of(Histogram nanos) {
    return new Latency(
        nanos.getTotalCount(),
        nanos.getMean() / 1e6,
        nanos.getValueAtPercentile(50) / 1e6,
        nanos.getValueAtPercentile(90) / 1e6,
        nanos.getValueAtPercentile(99) / 1e6,
        nanos.getMaxValue() / 1e6);
  }
}
