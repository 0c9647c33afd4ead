package org.splicesig.sim.internal.report;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.splicesig.sim.internal.paper.PaperResults;
import org.splicesig.sim.internal.paper.ProofCosts;
import org.splicesig.sim.internal.paper.WaveVerification;

/** The plots of a rerun of the paper. */
final class PaperPlots {
  private static final int OVERLOAD_MS = 1000;

  private PaperPlots() {}

  static List<Plot> of(PaperResults rerun) {
    List<WaveVerification.WaveRow> dsa =
        rerun.table7().stream()
            .filter(row -> row.key().startsWith("dsa") && row.hint().equals("destination"))
            .toList();
    List<TimingPlots.QueueSeries> lines = new ArrayList<>();
    for (WaveVerification.WaveRow row : dsa) {
      String name = row.mode() + " " + row.copies() + "x";
      // The palette's places after the modes' own tell the lighter loads apart.
      int colour =
          row.mode().equals("spliced") && row.copies() < 32
              ? 3 + lines.size()
              : TimingPlots.colour(row.mode());
      lines.add(new TimingPlots.QueueSeries(name, colour, Plot.Style.LINE, row.service()));
    }
    return List.of(
        latencyAgainstLoad(dsa),
        TimingPlots.backlog("Table 7, DSA", lines),
        TimingPlots.distribution("Table 7, DSA", lines),
        proofs(
            "Figure 9: time to generate a proof",
            "µs",
            rerun,
            ProofCosts.ProofRow::generateUs,
            PaperPlots::paperUs),
        proofs(
            "Figure 9: time to verify a proof",
            "µs",
            rerun,
            ProofCosts.ProofRow::verifyUs,
            PaperPlots::paperUs),
        proofs(
            "Figure 10: size of a proof",
            "bytes",
            rerun,
            ProofCosts.ProofRow::bytes,
            ProofCosts.ProofRow::paperBytes));
  }

  /** A logarithmic axis leaves out 0. */
  private static double paperUs(ProofCosts.ProofRow row) {
    return requireNonNullElse(row.paperUs(), 0.0);
  }

  private static Plot latencyAgainstLoad(List<WaveVerification.WaveRow> rows) {
    List<Plot.Series> series = new ArrayList<>();
    for (String mode : List.of("merkle", "spliced")) {
      int colour = TimingPlots.colour(mode);
      List<WaveVerification.WaveRow> own =
          rows.stream().filter(row -> row.mode().equals(mode)).toList();
      ToDoubleFunction<WaveVerification.WaveRow> load = WaveVerification.WaveRow::copies;
      series.add(
          Plot.Series.of(
              mode, colour, Plot.Style.LINE, own.stream(), load, row -> latency(row.ours())));
      series.add(
          Plot.Series.of(
              mode + ", paper",
              colour,
              Plot.Style.DASHED,
              own.stream(),
              load,
              row -> latency(row.paper())));
      series.add(
          Plot.Series.of(
              mode + ", overloaded",
              colour,
              Plot.Style.CROSSES,
              own.stream().filter(row -> row.ours() == null),
              load,
              row -> OVERLOAD_MS));
    }
    return new Plot(
        "Table 7, DSA: latency against load",
        Plot.Axis.linear("copies of the hour"),
        Plot.Axis.log("mean latency, ms"),
        series,
        List.of(new Plot.Marker("overload", Plot.Marker.NEUTRAL, false, OVERLOAD_MS)));
  }

  private static double latency(WaveVerification.@Nullable WaveFigures figures) {
    return figures == null ? 0 : figures.latencyMs();
  }

  private static Plot proofs(
      String title,
      String unit,
      PaperResults rerun,
      ToDoubleFunction<ProofCosts.ProofRow> ours,
      ToDoubleFunction<ProofCosts.ProofRow> paper) {
    List<Plot.Series> series = new ArrayList<>();
    for (String mode : List.of("merkle", "spliced")) {
      int colour = TimingPlots.colour(mode);
      List<ProofCosts.ProofRow> own =
          rerun.proofs().stream().filter(row -> row.mode().equals(mode)).toList();
      series.add(
          Plot.Series.of(
              mode, colour, Plot.Style.LINE, own.stream(), ProofCosts.ProofRow::leaves, ours));
      series.add(
          Plot.Series.of(
              mode + ", paper",
              colour,
              Plot.Style.DASHED,
              own.stream(),
              ProofCosts.ProofRow::leaves,
              paper));
    }
    return new Plot(
        title, Plot.Axis.log("leaves in the tree"), Plot.Axis.log(unit), series, List.of());
  }
}
