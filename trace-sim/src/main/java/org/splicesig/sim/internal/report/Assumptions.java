package org.splicesig.sim.internal.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.splicesig.sim.FederationModel;
import org.splicesig.sim.Scenario;
import org.splicesig.sim.Timebase;
import org.splicesig.sim.internal.cost.Costs;
import org.splicesig.sim.internal.run.Experiment;
import org.splicesig.sim.internal.run.ModeComparison;
import org.splicesig.sim.internal.trace.TraceStats;

/** Says what a replay assumed, in words and as JSON. */
final class Assumptions {
  private Assumptions() {}

  static String word(Enum<?> choice) {
    return choice.name().toLowerCase(Locale.ROOT);
  }

  static List<String> describe(ModeComparison comparison, TraceStats stats) {
    return List.of(
        StatsReport.summary(stats), stats.reading(), model(comparison), clock(comparison));
  }

  /** Returns the findings, and after them a warning if they rest on times that were estimated. */
  static List<String> withSpreading(List<String> findings, Experiment experiment) {
    List<String> lead = new ArrayList<>(findings);
    if (experiment.spread()) {
      lead.add(
          "The trace's clock ticks every %s, so each tick's messages were spread over it at random. If its times are exact, give --tick-ms 0."
              .formatted(NumberText.tick(experiment.trace().tickMicros() / 1e3)));
    }
    return lead;
  }

  /** Says what the key is taken to be, as the start of a sentence. */
  static String key(ModeComparison comparison) {
    Double quota = comparison.maxRoots();
    return "The key is taken to be %s, at %s ms a signature, with %s"
        .formatted(
            comparison.costs().algorithm(),
            NumberText.about(comparison.costs().signRoot() / 1e6),
            quota == null ? "no quota" : "a quota of " + NumberText.exact(quota) + " a second");
  }

  static String playback(Scenario scenario) {
    return "Copies: %s, at %s times the speed%s. Seed: %s."
        .formatted(
            NumberText.count(scenario.load().copies()),
            NumberText.about(scenario.load().speed()),
            scenario.load().fold() ? ", folded into an hour" : "",
            scenario.seed());
  }

  private static String model(ModeComparison comparison) {
    Scenario scenario = comparison.experiment().scenario();
    FederationModel federation = scenario.federation();
    String signs =
        federation.servers() == 1
            ? "the server signs every message"
            : "one of " + federation.servers() + " servers signs its users' messages";
    String verifies =
        federation.fanOut() == FederationModel.FanOut.EVERYTHING
            ? "every message, each forced on arrival"
            : "those sent to them";
    return "Model: %s, and verifies %s%s. Those come from %s peers that sign every %s ms. Hint: %s. %s"
        .formatted(
            signs,
            verifies,
            comparison.experiment().widened() ? " (none would have crossed between servers)" : "",
            federation.signers(),
            NumberText.about(comparison.batchMillis()),
            word(federation.hint()),
            playback(scenario));
  }

  private static String clock(ModeComparison comparison) {
    Costs costs = comparison.costs();
    if (comparison.clock() == Timebase.REAL) {
      return "Clock: real, with " + costs.algorithm() + " keys and a thread for each queue.";
    }
    return "Clock: virtual. With %s a root takes %s ms to sign and %s ms to check (costs: %s). Trees and proofs are real; %s."
        .formatted(
            costs.algorithm(),
            NumberText.about(costs.signRoot() / 1e6),
            NumberText.about(costs.checkRoot() / 1e6),
            costs.source(),
            comparison.realRoots()
                ? "so are root signatures"
                : "a hash stands in for each root signature");
  }

  static ObjectNode json(ModeComparison comparison, TraceStats stats) {
    Scenario scenario = comparison.experiment().scenario();
    FederationModel federation = scenario.federation();
    ObjectNode json = ReportJson.object();
    json.set("trace", ReportJson.tree(stats));
    json.put("spread", comparison.experiment().spread());
    json.put("clock", word(comparison.clock()));
    json.put("roots", comparison.realRoots() ? "real" : "digest");
    json.put("max_roots_per_second", comparison.maxRoots());
    json.set("costs_ns", ReportJson.tree(comparison.costs()));
    json.putObject("model")
        .put("seed", scenario.seed())
        .put("copies", scenario.load().copies())
        .put("speed", scenario.load().speed())
        .put("fold", scenario.load().fold())
        .put("duration_s", comparison.experiment().traffic().durationNanos() / 1e9)
        .put("servers", federation.servers())
        .put("signers", federation.signers())
        .put("fan_out", word(federation.fanOut()))
        .put("online_s", federation.onlineSeconds())
        .put("login_force", federation.loginForce())
        .put("batch_ms", comparison.batchMillis())
        .put("other_traffic", federation.otherTraffic())
        .put("hint", word(federation.hint()))
        .put("loss", scenario.network().loss())
        .put("reorder", scenario.network().reorder())
        .put("reorder_ms", scenario.network().reorderMillis())
        .put("forgeries", scenario.network().forgeries())
        .put("idle_ms", scenario.tuning().idleMillis())
        .put("root_cache", scenario.tuning().rootCache())
        .put("tree_size", scenario.tuning().treeSize());
    return json;
  }
}
