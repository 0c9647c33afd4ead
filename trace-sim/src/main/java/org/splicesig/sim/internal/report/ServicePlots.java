package org.splicesig.sim.internal.report;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.splicesig.sim.internal.run.Run;
import org.splicesig.sim.internal.run.Service;
import org.splicesig.splice.SigningMode;

/** The plots of how queues kept up. */
final class ServicePlots {
  /** One queue's run, as a series. */
  record Line(String name, int colour, Plot.Style style, Service service) {}

  private ServicePlots() {}

  /** A mode has the same colour on every page. */
  static int colour(String mode) {
    return Arrays.stream(SigningMode.values()).map(SigningMode::toString).toList().indexOf(mode);
  }

  static List<Line> lines(List<Run> runs, Function<Run, Service> side) {
    return runs.stream()
        .map(
            run ->
                new Line(
                    run.mode().toString(),
                    colour(run.mode().toString()),
                    Plot.Style.LINE,
                    side.apply(run)))
        .toList();
  }

  /** A point for each slice of the run: the load in it, and the latency that it brought. */
  static Plot latencyAgainstLoad(String side, List<Line> lines) {
    List<Plot.Series> series = new ArrayList<>();
    for (Line line : lines) {
      for (boolean overloaded : List.of(false, true)) {
        series.add(
            Plot.Series.of(
                line.name() + (overloaded ? ", overloaded" : ""),
                line.colour(),
                overloaded ? Plot.Style.CROSSES : Plot.Style.DOTS,
                line.service().backlog().stream()
                    .filter(
                        slice -> overloaded == (slice.worstWaitMs() > line.service().patienceMs())),
                Service.Slice::perSecond,
                slice -> requireNonNullElse(slice.latencyMs(), 0.0)));
      }
    }
    return new Plot(
        side + ": latency against load",
        Plot.Axis.linear("messages a second"),
        Plot.Axis.log("mean latency, ms"),
        series,
        limit(lines));
  }

  static Plot backlog(String side, List<Line> lines) {
    List<Service.Slice> any = lines.get(0).service().backlog();
    Figures.Unit unit = Figures.Unit.suiting(any.get(any.size() - 1).timeS());
    List<Plot.Mark> marks = new ArrayList<>(limit(lines));
    List<Plot.Series> series = new ArrayList<>();
    for (Line line : lines) {
      series.add(
          Plot.Series.of(
              line.name(),
              line.colour(),
              line.style(),
              line.service().backlog().stream(),
              slice -> slice.timeS() / unit.seconds,
              Service.Slice::worstWaitMs));
      Double began = line.service().overloadBeganS();
      if (began != null) {
        marks.add(new Plot.Mark("", line.colour(), true, began / unit.seconds));
      }
    }
    return new Plot(
        side + ": backlog over time",
        Plot.Axis.linear("when the work fell due, " + unit.label),
        Plot.Axis.log("longest wait, ms"),
        series,
        marks);
  }

  static Plot distribution(String side, List<Line> lines) {
    return new Plot(
        side + ": latency distribution",
        new Plot.Axis("percentile", Plot.Scale.TAIL),
        Plot.Axis.log("latency, ms"),
        lines.stream()
            .map(
                line ->
                    Plot.Series.of(
                        line.name(),
                        line.colour(),
                        line.style(),
                        line.service().distribution().stream(),
                        Service.Percentile::percentile,
                        Service.Percentile::ms))
            .toList(),
        List.of());
  }

  private static List<Plot.Mark> limit(List<Line> lines) {
    return List.of(
        new Plot.Mark("overload", Plot.Mark.NEUTRAL, false, lines.get(0).service().patienceMs()));
  }
}
