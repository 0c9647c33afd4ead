package org.splicesig.sim.internal.plan;

import static java.util.Objects.requireNonNullElse;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The mode to use, and why.
 *
 * @param mode null if none holds
 */
public record Advice(@Nullable String mode, String reason) {
  /** Past this much headroom, more is worth less than smaller signatures. */
  private static final double PLENTY = 10;

  /** Costs and headrooms that are within this factor count as equal. */
  static final double ALIKE = 1.1;

  /** Of the modes that hold: the cheapest, then those with enough headroom, then the smallest. */
  static Advice from(List<ModePlan> modes) {
    List<ModePlan> holding = modes.stream().filter(ModePlan::holds).toList();
    if (holding.isEmpty()) {
      ModePlan best = Collections.max(modes, Comparator.comparingDouble(ModePlan::headroom));
      return new Advice(
          null,
          Planner.hasRoom(best.headroom()) && !best.overloaded()
              ? "no mode that has room for the load meets the latency target"
              : "no mode has room for the load; the nearest, %s, is held back by %s"
                  .formatted(best.mode(), best.bottleneck()));
    }
    double least = holding.stream().mapToDouble(Advice::cost).min().orElseThrow();
    List<ModePlan> cheap = holding.stream().filter(plan -> cost(plan) <= least * ALIKE).toList();
    double most = cheap.stream().mapToDouble(ModePlan::headroom).max().orElseThrow();
    double enough = Math.min(PLENTY, most / ALIKE);
    List<ModePlan> roomy = cheap.stream().filter(plan -> plan.headroom() >= enough).toList();
    ModePlan best = Collections.min(roomy, Comparator.comparingDouble(ModePlan::signatureBytes));

    String among = cheap.size() < holding.size() ? "the cheapest modes" : "the modes";
    String reason;
    if (holding.size() == 1) {
      reason = "it is the only mode that holds";
    } else if (cheap.size() == 1) {
      reason = "it costs the least of the modes that hold";
    } else if (roomy.size() == 1) {
      reason = "it has the most headroom of " + among + " that hold";
    } else {
      reason =
          "it has the smallest signatures of %s that hold with %s headroom"
              .formatted(among, enough == PLENTY ? "tenfold" : "the most");
    }
    return new Advice(best.mode(), reason);
  }

  static double cost(ModePlan plan) {
    return requireNonNullElse(plan.costPerDay(), 0.0);
  }
}
