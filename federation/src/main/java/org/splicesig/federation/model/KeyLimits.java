package org.splicesig.federation.model;

import java.time.Duration;
import org.splicesig.SignQueue;

/**
 * How a node uses its key.
 *
 * @param maxPerSecond calls to the key are spaced to keep to this, and batches grow to match
 * @param deadline for one signature
 * @param checkEvery an idle key signs once in this time, so that its health is known; zero is never
 */
public record KeyLimits(double maxPerSecond, Duration deadline, Duration checkEvery) {
  /** No limit on the rate, 10 s for a signature, and a check each minute. */
  public static final KeyLimits DEFAULT =
      new KeyLimits(Double.POSITIVE_INFINITY, Duration.ofSeconds(10), Duration.ofMinutes(1));

  /** Returns {@code builder}, held to this rate and deadline. */
  public SignQueue.Builder applyTo(SignQueue.Builder builder) {
    return builder.maxRootsPerSecond(maxPerSecond).keyDeadline(deadline);
  }
}
