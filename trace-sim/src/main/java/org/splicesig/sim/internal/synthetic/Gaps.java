package org.splicesig.sim.internal.synthetic;

import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import org.splicesig.sim.internal.trace.TraceStats;

/** Draws the milliseconds between a user's messages in a conversation, as Table 5 has them. */
final class Gaps {
  private static final double SHORTEST = 20;

  private final double[] edges;

  /** The table says nothing past 20 s. Those gaps reach to a sixth of the trace. */
  Gaps(long traceMillis) {
    edges =
        DoubleStream.concat(
                TraceStats.GAP_SECONDS.stream().mapToDouble(s -> 1000 * Double.parseDouble(s)),
                DoubleStream.of(Math.max(25_000, traceMillis / 6.0)))
            .toArray();
  }

  /** Picks a band of the table, and then a gap within it, evenly on a logarithmic scale. */
  long next(SplittableRandom random) {
    double chance = random.nextDouble();
    int band = 0;
    while (band < WaveStatistics.GAPS.size() && chance >= WaveStatistics.GAPS.get(band)) {
      band++;
    }
    double low = band == 0 ? SHORTEST : edges[band - 1];
    return (long) Math.ceil(low * StrictMath.pow(edges[band] / low, random.nextDouble()));
  }
}
