package org.splicesig.sim.internal.report;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.splicesig.sim.internal.paper.ProofCosts;
import org.splicesig.sim.internal.paper.Rerun;
import org.splicesig.sim.internal.paper.WaveVerification;

/** The plots of a rerun of the paper. */
final class PaperPlots {
  private static final int OVERLOAD_MS = 1000;

  private PaperPlots() {}

  static List<Plot> of(Rerun rerun) {
    List<WaveVerification.Row> dsa =
        rerun.table7().stream()
            .filter(row -> row.key().startsWith("dsa") && row.hint().equals("destination"))
            .toList();
    List<ServicePlots.Line> lines = new ArrayList<>();
    for (WaveVerification.Row row : dsa) {
      String name = row.mode() + " " + row.copies() + "x";
      // The palette's places after the modes' own tell the lighter loads apart.
      int colour =
          row.mode().equals("spliced") && row.copies() < 32
              ? 3 + lines.size()
              : ServicePlots.colour(row.mode());
      lines.add(new ServicePlots.Line(name, colour, Plot.Style.LINE, row.service()));
    }
    return List.of(
        latencyAgainstLoad(dsa),
        ServicePlots.backlog("Table 7, DSA", lines),
        ServicePlots.distribution("Table 7, DSA", lines),
        proofs(
            "Figure 9: time to generate a proof",
            "µs",
            rerun,
            ProofCosts.Row::generateUs,
            PaperPlots::paperUs),
        proofs(
            "Figure 9: time to verify a proof",
            "µs",
            rerun,
            ProofCosts.Row::verifyUs,
            PaperPlots::paperUs),
        proofs(
            "Figure 10: size of a proof",
            "bytes",
            rerun,
            ProofCosts.Row::bytes,
            ProofCosts.Row::paperBytes));
  }

  /** A logarithmic axis leaves out 0. */
  private static double paperUs(ProofCosts.Row row) {
    return requireNonNullElse(row.paperUs(), 0.0);
  }

  private static Plot latencyAgainstLoad(List<WaveVerification.Row> rows) {
    List<Plot.Series> series = new ArrayList<>();
    for (String mode : List.of("merkle", "spliced")) {
      int colour = ServicePlots.colour(mode);
      List<WaveVerification.Row> own =
          rows.stream().filter(row -> row.mode().equals(mode)).toList();
      ToDoubleFunction<WaveVerification.Row> load = WaveVerification.Row::copies;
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
        List.of(new Plot.Mark("overload", Plot.Mark.NEUTRAL, false, OVERLOAD_MS)));
  }

  private static double latency(WaveVerification.@Nullable Figures figures) {
    return figures == null ? 0 : figures.latencyMs();
  }

  private static Plot proofs(
      String title,
      String unit,
      Rerun rerun,
      ToDoubleFunction<ProofCosts.Row> ours,
      ToDoubleFunction<ProofCosts.Row> paper) {
    List<Plot.Series> series = new ArrayList<>();
    for (String mode : List.of("merkle", "spliced")) {
      int colour = ServicePlots.colour(mode);
      List<ProofCosts.Row> own =
          rerun.proofs().stream().filter(row -> row.mode().equals(mode)).toList();
      series.add(
          Plot.Series.of(
              mode, colour, Plot.Style.LINE, own.stream(), ProofCosts.Row::leaves, ours));
      series.add(
          Plot.Series.of(
              mode + ", paper",
              colour,
              Plot.Style.DASHED,
              own.stream(),
              ProofCosts.Row::leaves,
              paper));
    }
    return new Plot(
        title, Plot.Axis.log("leaves in the tree"), Plot.Axis.log(unit), series, List.of());
  }
}
