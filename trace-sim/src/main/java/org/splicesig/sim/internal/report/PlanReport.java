package org.splicesig.sim.internal.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.splicesig.sim.SimReport;
import org.splicesig.sim.internal.plan.Advice;
import org.splicesig.sim.internal.plan.CapacityPlan;
import org.splicesig.sim.internal.plan.GatewayPlan;
import org.splicesig.sim.internal.plan.ModePlan;
import org.splicesig.sim.internal.plan.Probe;
import org.splicesig.sim.internal.run.ModeComparison;
import org.splicesig.sim.internal.trace.TraceStats;

/** Lays out a plan, with a column for each mode. */
public final class PlanReport {
  private PlanReport() {}

  public static SimReport of(CapacityPlan plan) {
    ModeComparison asRecorded = plan.asRecorded();
    TraceStats stats = TraceStats.of(asRecorded.experiment().trace());
    var signing = TimingPlots.lines(asRecorded.runs(), run -> run.signing().service());
    var verifying = TimingPlots.lines(asRecorded.runs(), run -> run.verifying().service());
    Advice advice = plan.advice();
    ObjectNode json =
        ReportJson.object()
            .put("plain_is_better", plan.plainIsBetter())
            .put("recommended", advice.mode())
            .put("price", plan.budget().price())
            .put("reason", advice.reason())
            .put("signing_peak_per_second", plan.signingPeak())
            .put("verifying_peak_per_second", plan.verifyingPeak());
    json.set("modes", ReportJson.tree(plan.modes()));
    json.set("gateway", ReportJson.tree(plan.gateways()));
    json.set("plain", ReportJson.tree(plan.plain()));
    json.setAll(Assumptions.json(asRecorded, stats));
    json.set("runs", ReplayReport.json(asRecorded.runs()));
    return new ReportContents(
        "Plan for " + StatsReport.name(stats),
        Assumptions.withSpreading(findings(plan), asRecorded.experiment()),
        List.of(
            curves("Verifying", plan, ModePlan.LoadPoint::verifying),
            TimingPlots.backlog("Verifying as recorded", verifying),
            TimingPlots.distribution("Verifying as recorded", verifying),
            curves("Signing", plan, ModePlan.LoadPoint::signing),
            TimingPlots.backlog("Signing as recorded", signing),
            TimingPlots.distribution("Signing as recorded", signing)),
        List.of(DailyTable.of(plan), capacity(plan), asRecorded(plan.modes())),
        Assumptions.describe(asRecorded, stats),
        json);
  }

  private static List<String> findings(CapacityPlan plan) {
    List<String> findings = new ArrayList<>();
    Advice advice = plan.advice();
    String use = advice.mode() + ": " + advice.reason() + ".";
    if (plan.plainIsBetter()) {
      findings.add(
          "Plain %s signatures are the better choice for this trace. The key has room to sign each message, and batching would save no bytes%s."
              .formatted(
                  plan.plain().algorithm(),
                  plan.budget().price() == null ? "" : " and less than a tenth of the cost"));
    }
    if (advice.mode() == null) {
      findings.add(
          (plan.plainIsBetter() ? "With splicesig this" : "This")
              + " key will not do: "
              + advice.reason()
              + ".");
    } else if (plan.plainIsBetter()) {
      findings.add("If you want splicesig for its federation or its sealed history, use " + use);
    } else {
      findings.add("This key holds the load. Use " + use);
    }
    plan.gateways().stream()
        .filter(gateway -> gateway.mode().equals(advice.mode()) && !gateway.holds())
        .forEach(
            gateway -> findings.add("That is for the library. A gateway " + shortfall(gateway)));
    Double price = plan.budget().price();
    findings.add(
        Assumptions.key(plan.asRecorded())
            + (price == null
                ? ", and no price."
                : ", and a price of " + NumberText.exact(price) + " for each."));
    return findings;
  }

  private static String shortfall(GatewayPlan gateway) {
    return gateway.wholeTrace().overloaded()
        ? "would be overloaded."
        : "misses the latency target: its sends take %s ms at p99."
            .formatted(NumberText.about(gateway.wholeTrace().latencyMs().p99()));
  }

  private static ReportTable capacity(CapacityPlan plan) {
    return new ReportTable.Across<ModePlan>(plan.modes(), ModePlan::mode)
        .row("headroom", mode -> NumberText.about(mode.headroom()) + "x")
        .row("bottleneck", ModePlan::bottleneck)
        .row(
            "signing overloads at, a second",
            mode -> NumberText.about(mode.signingOverloadPerSecond()))
        .row(
            "verifying overloads at, a second",
            mode -> NumberText.about(mode.verifyingOverloadPerSecond()))
        .row("signing at 80%, ms", mode -> at80(mode, ModePlan.LoadPoint::signing))
        .row("verifying at 80%, ms", mode -> at80(mode, ModePlan.LoadPoint::verifying))
        .titled(
            "Capacity",
            "To ride out its bursts, the trace needs %s messages a second signed and %s verified. Headroom is how many times that can grow. Latencies are mean / p50 / p99 at 80%% of it."
                .formatted(
                    NumberText.about(plan.signingPeak()), NumberText.about(plan.verifyingPeak())));
  }

  private static String at80(ModePlan mode, Function<ModePlan.LoadPoint, Probe> side) {
    ModePlan.LoadPoint point = mode.at80();
    return point == null ? NumberText.NONE : NumberText.latency(side.apply(point).latencyMs());
  }

  private static ReportTable asRecorded(List<ModePlan> modes) {
    return new ReportTable.Across<ModePlan>(modes, ModePlan::mode)
        .row("holds", mode -> mode.holds() ? "yes" : mode.overloaded() ? "no, overloaded" : "no")
        .row("p99 to sign and verify, ms", mode -> NumberText.about(mode.p99Ms()))
        .row("signature bytes a message", mode -> NumberText.about(mode.signatureBytes()))
        .row("bytes a day, signed", mode -> NumberText.bytes(mode.bytesPerDay()))
        .row("root signatures a day", mode -> NumberText.about(mode.rootSignaturesPerDay()))
        .row("cost a day", mode -> NumberText.aboutOrNone(mode.costPerDay()))
        .titled("The library alone, at the trace's own load");
  }

  private static Plot curves(
      String title, CapacityPlan plan, Function<ModePlan.LoadPoint, Probe> side) {
    List<Plot.Series> series = new ArrayList<>();
    List<Plot.Marker> marks = new ArrayList<>();
    marks.add(new Plot.Marker("the trace", Plot.Marker.NEUTRAL, true, 1));
    for (ModePlan mode : plan.modes()) {
      int colour = TimingPlots.colour(mode.mode());
      series.add(
          Plot.Series.of(
              mode.mode(),
              colour,
              Plot.Style.LINE,
              mode.curve().stream(),
              ModePlan.LoadPoint::load,
              point -> side.apply(point).latencyMs().p99()));
      marks.add(new Plot.Marker("overload", colour, true, mode.headroom()));
    }
    return new Plot(
        title + ": latency against load",
        Plot.Axis.log("times the trace's load"),
        Plot.Axis.log("p99 latency, ms"),
        series,
        marks);
  }
}
