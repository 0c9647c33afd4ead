package org.splicesig.sim.internal.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.splicesig.sim.Budget;
import org.splicesig.sim.internal.cost.Costs;
import org.splicesig.sim.internal.gateway.GatewayModel;
import org.splicesig.sim.internal.model.Post;
import org.splicesig.sim.internal.model.Traffic;
import org.splicesig.sim.internal.run.ModeComparison;
import org.splicesig.sim.internal.run.ServerSetup;

/**
 * Doing without splicesig: an ordinary signature on each message.
 *
 * @param algorithm that of the plan's key
 * @param holds whether that key has the room for it, within the latency target
 * @param perDay by algorithm. A message is its body, its conversation's name and its signature,
 *     with nothing for frames or a database
 */
public record PlainSigning(
    String algorithm, boolean holds, double p99Ms, Map<String, DailyUse> perDay) {
  static PlainSigning of(
      ModeComparison asRecorded,
      double signingPeak,
      double verifyingPeak,
      Budget budget,
      double days) {
    Costs costs = asRecorded.costs();
    Traffic traffic = asRecorded.experiment().traffic();
    long turn = ServerSetup.keyTurnNanos(costs, asRecorded.maxRoots());
    double p99 =
        p99Millis(traffic.outgoing(), turn, costs.signRoot())
            + p99Millis(traffic.incoming(), costs.checkRoot(), costs.checkRoot());
    double headroom = 1e9 / Math.max(signingPeak * turn, verifyingPeak * costs.checkRoot());

    long messages = 0;
    long unsigned = 0;
    for (Iterator<Post> posts = traffic.outgoing(); posts.hasNext(); messages++) {
      unsigned += posts.next().bytes() + GatewayModel.NAME_BYTES;
    }
    Map<String, Integer> signatureBytes = new LinkedHashMap<>();
    signatureBytes.put("ed25519", 64);
    signatureBytes.put("ml-dsa-65", 3309);
    signatureBytes.put(costs.algorithm(), costs.rootSignatureBytes());
    Map<String, DailyUse> perDay = new LinkedHashMap<>();
    for (Map.Entry<String, Integer> signature : signatureBytes.entrySet()) {
      long bytes = unsigned + messages * signature.getValue();
      perDay.put(signature.getKey(), DailyUse.of(messages, bytes, bytes, budget, days));
    }
    return new PlainSigning(
        costs.algorithm(), Planner.hasRoom(headroom) && budget.allows(p99), p99, perDay);
  }

  /** Serves the posts one at a time: each takes {@code work}, and starts a {@code turn} apart. */
  private static double p99Millis(Iterator<Post> posts, long turn, long work) {
    Histogram micros = new Histogram(3);
    double readyAt = 0;
    while (posts.hasNext()) {
      double due = (double) posts.next().time();
      double start = Math.max(due, readyAt);
      readyAt = start + turn;
      micros.recordValue(Math.round((start + work - due) / 1e3));
    }
    return micros.getValueAtPercentile(99) / 1e3;
  }

  /** Returns whether it holds, and nothing else that holds is cheaper or has fewer bytes. */
  boolean beats(List<ModePlan> modes, List<GatewayPlan> gateways) {
    DailyUse own = requireNonNull(perDay.get(algorithm));
    double cheaper = requireNonNullElse(own.cost(), 0.0) / Advice.ALIKE;
    return holds
        && modes.stream().noneMatch(mode -> mode.holds() && Advice.cost(mode) < cheaper)
        && gateways.stream()
            .filter(GatewayPlan::holds)
            .map(GatewayPlan::perDay)
            .noneMatch(
                use -> use.bytes() < own.bytes() || requireNonNullElse(use.cost(), 0.0) < cheaper);
  }
}
