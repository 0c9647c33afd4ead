package org.splicesig.sim.internal.plan;

import java.util.List;
import org.splicesig.sim.Budget;
import org.splicesig.sim.internal.run.ModeComparison;

/**
 * Whether a key holds a trace.
 *
 * @param asRecorded the trace at its own load
 * @param signingPeak the rate at which the trace needs signing, in messages a second
 * @param verifyingPeak and verifying
 */
public record CapacityPlan(
    ModeComparison asRecorded,
    double signingPeak,
    double verifyingPeak,
    Budget budget,
    List<ModePlan> modes,
    List<GatewayPlan> gateways,
    PlainSigning plain,
    Advice advice) {
  /** Returns whether a signature on each message serves this trace better than any mode. */
  public boolean plainIsBetter() {
    return plain.beats(modes, gateways);
  }
}
