package org.splicesig.sim.internal.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.splicesig.sim.Report;
import org.splicesig.sim.internal.plan.Advice;
import org.splicesig.sim.internal.plan.ModePlan;
import org.splicesig.sim.internal.plan.Plan;
import org.splicesig.sim.internal.plan.Probe;
import org.splicesig.sim.internal.run.Comparison;
import org.splicesig.sim.internal.trace.TraceStats;

/** Lays out a plan, with a column for each mode. */
public final class PlanReport {
  private PlanReport() {}

  public static Report of(Plan plan) {
    Comparison asRecorded = plan.asRecorded();
    TraceStats stats = TraceStats.of(asRecorded.experiment().trace());
    var signing = ServicePlots.lines(asRecorded.runs(), run -> run.signing().service());
    var verifying = ServicePlots.lines(asRecorded.runs(), run -> run.verifying().service());
    Advice advice = plan.advice();
    ObjectNode json =
        Json.object()
            .put("recommended", advice.mode())
            .put("reason", advice.reason())
            .put("signing_peak_per_second", plan.signingPeak())
            .put("verifying_peak_per_second", plan.verifyingPeak());
    json.set("modes", Json.tree(plan.modes()));
    json.setAll(Method.json(asRecorded, stats));
    json.set("runs", ReplayReport.json(asRecorded.runs()));
    return new Page(
        "Plan for " + StatsReport.name(stats),
        Method.withSpreading(
            advice.mode() == null
                ? "This key will not do: " + advice.reason() + "."
                : "This key holds the load. Use " + advice.mode() + ": " + advice.reason() + ".", asRecorded),
        List.of(
            curves("Verifying", plan, ModePlan.Point::verifying),
            ServicePlots.backlog("Verifying as recorded", verifying),
            ServicePlots.distribution("Verifying as recorded", verifying),
            curves("Signing", plan, ModePlan.Point::signing),
            ServicePlots.backlog("Signing as recorded", signing),
            ServicePlots.distribution("Signing as recorded", signing)),
        List.of(capacity(plan), asRecorded(plan.modes())),
        Method.describe(asRecorded, stats),
        json);
  }

  private static Table capacity(Plan plan) {
    return new Table.Across<ModePlan>(plan.modes(), ModePlan::mode)
        .row("headroom", mode -> Figures.about(mode.headroom()) + "x")
        .row("bottleneck", ModePlan::bottleneck)
        .row(
            "signing overloads at, a second",
            mode -> Figures.about(mode.signingOverloadPerSecond()))
        .row(
            "verifying overloads at, a second",
            mode -> Figures.about(mode.verifyingOverloadPerSecond()))
        .row("signing at 80%, ms", mode -> at80(mode, ModePlan.Point::signing))
        .row("verifying at 80%, ms", mode -> at80(mode, ModePlan.Point::verifying))
        .titled(
            "Capacity",
            "To ride out its bursts, the trace needs %s messages a second signed and %s verified. Headroom is how many times that can grow. Latencies are mean / p50 / p99 at 80%% of it."
                .formatted(Figures.about(plan.signingPeak()), Figures.about(plan.verifyingPeak())));
  }

  private static String at80(ModePlan mode, Function<ModePlan.Point, Probe> side) {
    ModePlan.Point point = mode.at80();
    return point == null ? Figures.NONE : Figures.latency(side.apply(point).latencyMs());
  }

  private static Table asRecorded(List<ModePlan> modes) {
    return new Table.Across<ModePlan>(modes, ModePlan::mode)
        .row("holds", mode -> mode.holds() ? "yes" : mode.overloaded() ? "no, overloaded" : "no")
        .row("p99 to sign and verify, ms", mode -> Figures.about(mode.p99Ms()))
        .row("signature bytes a message", mode -> Figures.about(mode.signatureBytes()))
        .row("bytes a day, signed", mode -> Figures.bytes(mode.bytesPerDay()))
        .row("root signatures a day", mode -> Figures.about(mode.rootSignaturesPerDay()))
        .row("cost a day", mode -> Figures.aboutOrNone(mode.costPerDay()))
        .titled("At the trace's own load");
  }

  private static Plot curves(String title, Plan plan, Function<ModePlan.Point, Probe> side) {
    List<Plot.Series> series = new ArrayList<>();
    List<Plot.Mark> marks = new ArrayList<>();
    marks.add(new Plot.Mark("the trace", Plot.Mark.NEUTRAL, true, 1));
    for (ModePlan mode : plan.modes()) {
      int colour = ServicePlots.colour(mode.mode());
      series.add(
          Plot.Series.of(
              mode.mode(),
              colour,
              Plot.Style.LINE,
              mode.curve().stream(),
              ModePlan.Point::load,
              point -> side.apply(point).latencyMs().p99()));
      marks.add(new Plot.Mark("overload", colour, true, mode.headroom()));
    }
    return new Plot(
        title + ": latency against load",
        Plot.Axis.log("times the trace's load"),
        Plot.Axis.log("p99 latency, ms"),
        series,
        marks);
  }
}
