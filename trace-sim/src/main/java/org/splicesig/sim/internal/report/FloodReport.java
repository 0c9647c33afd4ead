package org.splicesig.sim.internal.report;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import org.splicesig.sim.SimReport;
import org.splicesig.sim.internal.flood.Flood;
import org.splicesig.sim.internal.run.Latency;

/** Lays out a flood of forgeries, with a table and a plot for each scheme. */
public final class FloodReport {
  private FloodReport() {}

  public static SimReport of(Flood flood, List<Flood.Result> results) {
    double forgeries = flood.network().forgeries();
    ObjectNode json = ReportJson.object().put("forgeries", forgeries).put("seed", flood.seed());
    json.set("schemes", ReportJson.tree(results));
    return new ReportContents(
        "A flood in which "
            + NumberText.percent(forgeries / (1 + forgeries))
            + " of roots are forged",
        results.stream().map(FloodReport::finding).toList(),
        results.stream().map(FloodReport::plot).toList(),
        results.stream().map(FloodReport::table).toList(),
        List.of(
            "Model: one core runs the library's eager verifier. Genuine messages come at random, about %s a run, each with a root of its own and %s forged copies just ahead of it. Latency is theirs, from arrival to verdict. Seed: %s."
                .formatted(
                    NumberText.about(flood.messages()), NumberText.about(forgeries), flood.seed()),
            "Clock: virtual. A hash stands in for each root signature, and each check is charged what a real key took on this machine just now; a rejection, on the forgery that takes longest. 'Every step' is the progressive check without early rejection. The network takes no time."),
        json);
  }

  private static String finding(Flood.Result result) {
    List<Flood.FloodCurve> curves = result.curves();
    return "%s fills a core at %s roots a second, against %s with the plain check."
        .formatted(
            result.scheme(),
            NumberText.about(curves.get(curves.size() - 1).capacity()),
            NumberText.about(curves.get(0).capacity()));
  }

  private static ReportTable table(Flood.Result result) {
    var table =
        new ReportTable.Across<Flood.FloodCurve>(result.curves(), curve -> curve.defence().check())
            .row(
                "root signature, bytes",
                curve -> NumberText.count(curve.defence().signatureBytes()))
            .row("accepting, µs", curve -> NumberText.about(curve.defence().acceptUs()))
            .row("rejecting, µs", curve -> NumberText.about(curve.defence().rejectUs()))
            .row("the queue's own work, µs", curve -> NumberText.about(curve.defence().queueUs()))
            .row("roots a second that fill it", curve -> NumberText.about(curve.capacity()));
    List<Flood.FloodPoint> rates = result.curves().get(0).points();
    for (int i = 0; i < rates.size(); i++) {
      int index = i;
      table.row(
          "ms at " + NumberText.about(rates.get(i).rootsPerSecond()) + " a second",
          curve -> latency(curve.points().get(index)));
    }
    return table.titled(result.scheme(), "Latencies are mean / p50 / p99.");
  }

  private static String latency(Flood.FloodPoint point) {
    Latency latency = point.latencyMs();
    return latency == null ? "overloaded" : NumberText.latency(latency);
  }

  private static Plot plot(Flood.Result result) {
    List<Plot.Series> series = new ArrayList<>();
    List<Plot.Marker> marks = new ArrayList<>();
    for (Flood.FloodCurve curve : result.curves()) {
      String check = curve.defence().check();
      marks.add(new Plot.Marker(check + " is full", series.size(), true, curve.capacity()));
      series.add(
          Plot.Series.of(
              check,
              series.size(),
              Plot.Style.LINE,
              curve.points().stream().filter(point -> point.latencyMs() != null),
              Flood.FloodPoint::rootsPerSecond,
              point -> requireNonNull(point.latencyMs()).mean()));
    }
    return new Plot(
        result.scheme() + ": latency of genuine messages",
        Plot.Axis.log("roots a second"),
        Plot.Axis.log("mean latency, ms"),
        series,
        marks);
  }
}
