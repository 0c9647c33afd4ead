package org.splicesig.sim.internal.plan;

import org.splicesig.sim.Budget;
import org.splicesig.sim.internal.gateway.GatewayEstimate;

/**
 * A gateway in one mode, which sends the trace to one peer.
 *
 * @param holds whether its mode does, the trace does not overload it, and its sends' 99th
 *     percentile with that of verifying is within the latency target
 */
public record GatewayPlan(String mode, boolean holds, DailyUse perDay, GatewayEstimate wholeTrace) {
  static GatewayPlan of(
      ModePlan mode, GatewayEstimate estimate, double verifyingP99, Budget budget, double days) {
    return new GatewayPlan(
        mode.mode(),
        mode.holds()
            && !estimate.overloaded()
            && budget.allows(estimate.latencyMs().p99() + verifyingP99),
        DailyUse.of(
            estimate.rootSignatures(), estimate.linkBytes(), estimate.keptBytes(), budget, days),
        estimate);
  }
}
