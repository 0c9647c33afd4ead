package org.splicesig.sim.internal.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.splicesig.sim.SimReport;
import org.splicesig.sim.internal.gateway.GatewayRun;
import org.splicesig.sim.internal.run.Experiment;
import org.splicesig.sim.internal.trace.TraceStats;

/** Lays out a replay against a running gateway. */
public final class GatewayReplayReport {
  private GatewayReplayReport() {}

  public static SimReport of(Experiment experiment, GatewayRun run) {
    TraceStats stats = TraceStats.of(experiment.trace());
    var line = List.of(new TimingPlots.QueueSeries("gateway", 0, Plot.Style.LINE, run.sending()));
    ObjectNode json = ReportJson.object();
    json.set("gateway", ReportJson.tree(run));
    json.set("trace", ReportJson.tree(stats));
    json.put("spread", experiment.spread());
    return new ReportContents(
        "Replay of " + StatsReport.name(stats) + " against " + run.url(),
        Assumptions.withSpreading(List.of(finding(run), written(run)), experiment),
        List.of(
            TimingPlots.latencyAgainstLoad("Sending", line),
            TimingPlots.backlog("Sending", line),
            TimingPlots.distribution("Sending", line)),
        List.of(table(run)),
        List.of(
            StatsReport.summary(stats),
            stats.reading(),
            "One Java client sent every message, with one request open at a time. The key, its quota and the mode are the gateway's own. "
                + Assumptions.playback(experiment.scenario())),
        json);
  }

  private static String finding(GatewayRun run) {
    Double began = run.sending().overloadBeganS();
    if (began != null) {
      return "The gateway falls behind: a message had waited a second after %s."
          .formatted(NumberText.span(began));
    }
    return run.messages() == 1 ? "One message is too few to time." : "The gateway keeps up.";
  }

  private static String written(GatewayRun run) {
    return "The messages are real. They are signed by %s, kept in conversations named %s*, and sent to %s."
        .formatted(
            run.origin(),
            run.prefix(),
            run.to().isEmpty() ? "no peer" : String.join(", ", run.to()));
  }

  private static ReportTable table(GatewayRun result) {
    return new ReportTable.Across<GatewayRun>(List.of(result), run -> "gateway")
        .row("messages", run -> NumberText.count(run.messages()))
        .row("conversations", run -> NumberText.count(run.conversations()))
        .row("bodies", run -> NumberText.bytes((double) run.bodyBytes()))
        .row("requests", run -> NumberText.count(run.requests()))
        .row("root signatures", run -> NumberText.count(run.rootSignatures()))
        .row(ReplayReport.LATENCY, run -> NumberText.latency(run.sending().latencyMs()))
        .row("longest wait, ms", run -> NumberText.about(run.sending().latencyMs().max()))
        .titled(
            "Sending",
            "Latency runs from when a message was due until the gateway had it on its disk; the first message is not timed. Root signatures are those in its answers. Its /v1/status also counts those of seals, and of checks of an idle key.");
  }
}
