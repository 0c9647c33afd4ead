package org.splicesig.sim.internal.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.splicesig.sim.SimReport;
import org.splicesig.sim.internal.run.ModeComparison;
import org.splicesig.sim.internal.run.ModeResult;
import org.splicesig.sim.internal.run.QueueTimings;
import org.splicesig.sim.internal.run.SigningResult;
import org.splicesig.sim.internal.run.VerifyingResult;
import org.splicesig.sim.internal.trace.TraceStats;

/** Lays out a replay, with a column for each mode. */
public final class ReplayReport {
  static final String LATENCY = "latency, ms (mean / p50 / p99)";

  private ReplayReport() {}

  public static SimReport of(ModeComparison comparison) {
    TraceStats stats = TraceStats.of(comparison.experiment().trace());
    List<ModeResult> runs = comparison.runs();
    var signing = TimingPlots.lines(runs, run -> run.signing().service());
    var verifying = TimingPlots.lines(runs, run -> run.verifying().service());
    ObjectNode json = Assumptions.json(comparison, stats);
    json.set("runs", json(runs));
    return new ReportContents(
        "Replay of " + StatsReport.name(stats),
        Assumptions.withSpreading(
            List.of(findings(runs), Assumptions.key(comparison) + "."), comparison.experiment()),
        List.of(
            TimingPlots.latencyAgainstLoad("Verifying", verifying),
            TimingPlots.backlog("Verifying", verifying),
            TimingPlots.distribution("Verifying", verifying),
            TimingPlots.latencyAgainstLoad("Signing", signing),
            TimingPlots.backlog("Signing", signing),
            TimingPlots.distribution("Signing", signing)),
        List.of(signing(runs), verifying(runs), StatsReport.busiest(stats)),
        Assumptions.describe(comparison, stats),
        json);
  }

  private static String findings(List<ModeResult> runs) {
    return runs.stream().map(ReplayReport::finding).collect(joining(" "))
        + (runs.stream().anyMatch(run -> run.untested().isPresent())
            ? " A queue with no work has not been tested; " + ModeResult.HOW_TO_ADD_LOAD + "."
            : "");
  }

  private static String finding(ModeResult run) {
    String mode = run.mode().toString();
    return mode.substring(0, 1).toUpperCase(Locale.ROOT)
        + mode.substring(1)
        + run.overloadBeganS()
            .map(began -> " is overloaded after " + NumberText.span(began) + ".")
            .orElse(" " + run.untested().orElse("keeps up") + ".");
  }

  /** A run leads with its verifier's figures, and has all of both queues' below them. */
  static ArrayNode json(List<ModeResult> runs) {
    ArrayNode array = ReportJson.object().arrayNode();
    for (ModeResult run : runs) {
      VerifyingResult verifying = run.verifying();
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
      json.set("latency_ms", ReportJson.tree(verifying.service().latencyMs()));
      json.set("signing", ReportJson.tree(run.signing()));
      json.set("verifying", ReportJson.tree(verifying));
    }
    return array;
  }

  private static ReportTable signing(List<ModeResult> runs) {
    var table =
        new ReportTable.Across<ModeResult>(runs, run -> run.mode().toString())
            .row("messages", run -> NumberText.count(run.signing().messages()))
            .row("root signatures", run -> NumberText.count(run.signing().rootSignatures()))
            .row("batch (mean / p99 / most)", run -> batches(run.signing().batchSize()))
            .row(
                "signature bytes a message",
                run -> NumberText.about(run.signing().signatureBytes()));
    return service(table, run -> run.signing().service()).titled("Signing");
  }

  private static String batches(SigningResult.BatchSizes sizes) {
    return NumberText.about(sizes.mean())
        + " / "
        + NumberText.count(sizes.p99())
        + " / "
        + NumberText.count(sizes.max());
  }

  private static ReportTable verifying(List<ModeResult> runs) {
    var table =
        new ReportTable.Across<ModeResult>(runs, run -> run.mode().toString())
            .row("messages", run -> NumberText.count(run.verifying().messages()))
            .row("verified", run -> NumberText.count(run.verifying().verified()))
            .row("forced", run -> NumberText.count(run.verifying().forced()))
            .row("root checks", run -> NumberText.count(run.verifying().rootChecks()));
    if (runs.stream()
        .map(ModeResult::verifying)
        .anyMatch(v -> v.lost() + v.forgeries() + v.wrongVerdicts() > 0)) {
      table
          .row("failed root checks", run -> NumberText.count(run.verifying().failedRootChecks()))
          .row("lost", run -> NumberText.count(run.verifying().lost()))
          .row("forgeries", run -> NumberText.count(run.verifying().forgeries()))
          .row("wrong verdicts", run -> NumberText.count(run.verifying().wrongVerdicts()));
    }
    table.row(
        "signature bytes a message", run -> NumberText.about(run.verifying().signatureBytes()));
    return service(table, run -> run.verifying().service()).titled("Verifying");
  }

  private static ReportTable.Across<ModeResult> service(
      ReportTable.Across<ModeResult> table, Function<ModeResult, QueueTimings> side) {
    return table
        .row(LATENCY, side.andThen(service -> NumberText.latency(service.latencyMs())))
        .row("longest wait, ms", side.andThen(ReplayReport::longestWait))
        .row("overload began", side.andThen(ReplayReport::began));
  }

  private static String longestWait(QueueTimings service) {
    return NumberText.about(
        service.backlog().stream()
            .mapToDouble(QueueTimings.TimeSlice::worstWaitMs)
            .max()
            .orElseThrow());
  }

  private static String began(QueueTimings service) {
    Double seconds = service.overloadBeganS();
    if (service.backlog().stream().allMatch(slice -> slice.perSecond() == 0) && seconds == null) {
      return NumberText.NONE;
    }
    return seconds == null ? "never" : "at " + NumberText.span(seconds);
  }
}
