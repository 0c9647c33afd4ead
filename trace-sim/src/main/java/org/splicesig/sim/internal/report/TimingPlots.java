package org.splicesig.sim.internal.report;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.splicesig.sim.internal.run.ModeResult;
import org.splicesig.sim.internal.run.QueueTimings;
import org.splicesig.splice.SigningMode;

/** The plots of how queues kept up. */
final class TimingPlots {
  /** One queue's run, as a series. */
  record QueueSeries(String name, int colour, Plot.Style style, QueueTimings service) {}

  private TimingPlots() {}

  /** A mode has the same colour on every page. */
  static int colour(String mode) {
    return Arrays.stream(SigningMode.values()).map(SigningMode::toString).toList().indexOf(mode);
  }

  static List<QueueSeries> lines(List<ModeResult> runs, Function<ModeResult, QueueTimings> side) {
    return runs.stream()
        .map(
            run ->
                new QueueSeries(
                    run.mode().toString(),
                    colour(run.mode().toString()),
                    Plot.Style.LINE,
                    side.apply(run)))
        .toList();
  }

  /** A point for each slice of the run: the load in it, and the latency that it brought. */
  static Plot latencyAgainstLoad(String side, List<QueueSeries> lines) {
    List<Plot.Series> series = new ArrayList<>();
    for (QueueSeries line : lines) {
      for (boolean overloaded : List.of(false, true)) {
        series.add(
            Plot.Series.of(
                line.name() + (overloaded ? ", overloaded" : ""),
                line.colour(),
                overloaded ? Plot.Style.CROSSES : Plot.Style.DOTS,
                line.service().backlog().stream()
                    .filter(
                        slice -> overloaded == (slice.worstWaitMs() > line.service().patienceMs())),
                QueueTimings.TimeSlice::perSecond,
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

  static Plot backlog(String side, List<QueueSeries> lines) {
    List<QueueTimings.TimeSlice> any = lines.get(0).service().backlog();
    NumberText.SpanUnit unit = NumberText.SpanUnit.suiting(any.get(any.size() - 1).timeS());
    List<Plot.Marker> marks = new ArrayList<>(limit(lines));
    List<Plot.Series> series = new ArrayList<>();
    for (QueueSeries line : lines) {
      series.add(
          Plot.Series.of(
              line.name(),
              line.colour(),
              line.style(),
              line.service().backlog().stream(),
              slice -> slice.timeS() / unit.seconds,
              QueueTimings.TimeSlice::worstWaitMs));
      Double began = line.service().overloadBeganS();
      if (began != null) {
        marks.add(new Plot.Marker("", line.colour(), true, began / unit.seconds));
      }
    }
    return new Plot(
        side + ": backlog over time",
        Plot.Axis.linear("when the work fell due, " + unit.label),
        Plot.Axis.log("longest wait, ms"),
        series,
        marks);
  }

  static Plot distribution(String side, List<QueueSeries> lines) {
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
                        QueueTimings.Percentile::percentile,
                        QueueTimings.Percentile::ms))
            .toList(),
        List.of());
  }

  private static List<Plot.Marker> limit(List<QueueSeries> lines) {
    return List.of(
        new Plot.Marker(
            "overload", Plot.Marker.NEUTRAL, false, lines.get(0).service().patienceMs()));
  }
}
