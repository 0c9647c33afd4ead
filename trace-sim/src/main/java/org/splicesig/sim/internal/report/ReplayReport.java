package org.splicesig.sim.internal.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.splicesig.sim.Report;
import org.splicesig.sim.internal.run.Comparison;
import org.splicesig.sim.internal.run.Run;
import org.splicesig.sim.internal.run.Service;
import org.splicesig.sim.internal.run.Signing;
import org.splicesig.sim.internal.run.Verifying;
import org.splicesig.sim.internal.trace.TraceStats;

/** Lays out a replay, with a column for each mode. */
public final class ReplayReport {
  private static final String LATENCY = "latency, ms (mean / p50 / p99)";

  private ReplayReport() {}

  public static Report of(Comparison comparison) {
    TraceStats stats = TraceStats.of(comparison.experiment().trace());
    List<Run> runs = comparison.runs();
    var signing = ServicePlots.lines(runs, run -> run.signing().service());
    var verifying = ServicePlots.lines(runs, run -> run.verifying().service());
    ObjectNode json = Method.json(comparison, stats);
    json.set("runs", json(runs));
    return new Page(
        "Replay of " + StatsReport.name(stats),
        Method.withSpreading(findings(runs), comparison),
        List.of(
            ServicePlots.latencyAgainstLoad("Verifying", verifying),
            ServicePlots.backlog("Verifying", verifying),
            ServicePlots.distribution("Verifying", verifying),
            ServicePlots.latencyAgainstLoad("Signing", signing),
            ServicePlots.backlog("Signing", signing),
            ServicePlots.distribution("Signing", signing)),
        List.of(signing(runs), verifying(runs), StatsReport.busiest(stats)),
        Method.describe(comparison, stats),
        json);
  }

  private static String findings(List<Run> runs) {
    return runs.stream().map(ReplayReport::finding).collect(joining(" "))
        + (runs.stream().anyMatch(run -> run.untested().isPresent())
            ? " A queue with no work has not been tested; " + Run.HOW_TO_ADD_LOAD + "."
            : "");
  }

  private static String finding(Run run) {
    String mode = run.mode().toString();
    return mode.substring(0, 1).toUpperCase(Locale.ROOT)
        + mode.substring(1)
        + run.overloadBeganS()
            .map(began -> " is overloaded after " + Figures.span(began) + ".")
            .orElse(" " + run.untested().orElse("keeps up") + ".");
  }

  /** A run leads with its verifier's figures, and has all of both queues' below them. */
  static ArrayNode json(List<Run> runs) {
    ArrayNode array = Json.object().arrayNode();
    for (Run run : runs) {
      Verifying verifying = run.verifying();
      ObjectNode json =
          array
              .addObject()
              .put("mode", run.mode().toString())
              .put("messages", verifying.messages())
              .put("verified", verifying.verified())
              .put("forced", verifying.forced())
              .put("root_checks", verifying.rootChecks())
              .put("keeps_up", run.keepsUp())
              .put("overloaded", run.overloadBeganS().isPresent())
              .put("overload_began_s", run.overloadBeganS().orElse(null));
      json.set("latency_ms", Json.tree(verifying.service().latencyMs()));
      json.set("signing", Json.tree(run.signing()));
      json.set("verifying", Json.tree(verifying));
    }
    return array;
  }

  private static Table signing(List<Run> runs) {
    var table =
        new Table.Across<Run>(runs, run -> run.mode().toString())
            .row("messages", run -> Figures.count(run.signing().messages()))
            .row("root signatures", run -> Figures.count(run.signing().rootSignatures()))
            .row("batch (mean / p99 / most)", run -> batches(run.signing().batchSize()))
            .row("signature bytes a message", run -> Figures.about(run.signing().signatureBytes()));
    return service(table, run -> run.signing().service()).titled("Signing");
  }

  private static String batches(Signing.BatchSizes sizes) {
    return Figures.about(sizes.mean())
        + " / "
        + Figures.count(sizes.p99())
        + " / "
        + Figures.count(sizes.max());
  }

  private static Table verifying(List<Run> runs) {
    var table =
        new Table.Across<Run>(runs, run -> run.mode().toString())
            .row("messages", run -> Figures.count(run.verifying().messages()))
            .row("verified", run -> Figures.count(run.verifying().verified()))
            .row("forced", run -> Figures.count(run.verifying().forced()))
            .row("root checks", run -> Figures.count(run.verifying().rootChecks()));
    if (runs.stream()
        .map(Run::verifying)
        .anyMatch(v -> v.lost() + v.forgeries() + v.wrongVerdicts() > 0)) {
      table
          .row("failed root checks", run -> Figures.count(run.verifying().failedRootChecks()))
          .row("lost", run -> Figures.count(run.verifying().lost()))
          .row("forgeries", run -> Figures.count(run.verifying().forgeries()))
          .row("wrong verdicts", run -> Figures.count(run.verifying().wrongVerdicts()));
    }
    table.row("signature bytes a message", run -> Figures.about(run.verifying().signatureBytes()));
    return service(table, run -> run.verifying().service()).titled("Verifying");
  }

  private static Table.Across<Run> service(Table.Across<Run> table, Function<Run, Service> side) {
    return table
        .row(LATENCY, side.andThen(service -> Figures.latency(service.latencyMs())))
        .row("longest wait, ms", side.andThen(ReplayReport::longestWait))
        .row("overload began", side.andThen(ReplayReport::began));
  }

  private static String longestWait(Service service) {
    return Figures.about(
        service.backlog().stream().mapToDouble(Service.Slice::worstWaitMs).max().orElseThrow());
  }

  private static String began(Service service) {
    Double seconds = service.overloadBeganS();
    if (service.backlog().stream().allMatch(slice -> slice.perSecond() == 0) && seconds == null) {
      return Figures.NONE;
    }
    return seconds == null ? "never" : "at " + Figures.span(seconds);
  }
}
