package org.splicesig.sim.internal.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one mode makes of a trace and a key.
 *
 * @param headroom how many times over the trace's load could grow before a queue is overloaded
 * @param at80 80% of that load; null if no load is held
 * @param curve loads from light to nearly overloaded
 * @param overloaded whether the trace as it is overloads a queue
 * @param p99Ms the 99th percentiles of signing and verifying, added, for the trace as it is
 * @param holds whether the trace is within 80% of the overload point, and within the latency target
 * @param bytesPerDay of the messages that the key signs, with their signatures
 * @param costPerDay null unless the key has a price
 */
public record ModePlan(
    String mode,
    double headroom,
    String bottleneck,
    double signingOverloadPerSecond,
    double verifyingOverloadPerSecond,
    @JsonProperty("at_80_percent") @Nullable LoadPoint at80,
    List<LoadPoint> curve,
    boolean overloaded,
    double p99Ms,
    boolean holds,
    double signatureBytes,
    double bytesPerDay,
    double rootSignaturesPerDay,
    @Nullable Double costPerDay) {
  /** Both queues at {@code load} times the trace's own. */
  public record LoadPoint(double load, Probe signing, Probe verifying) {}
}
