package org.splicesig.sim.internal.report;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.splicesig.sim.SimReport;
import org.splicesig.sim.internal.paper.PaperResults;
import org.splicesig.sim.internal.paper.PeakRates;
import org.splicesig.sim.internal.paper.ProofCosts;
import org.splicesig.sim.internal.paper.WaveVerification;

/** Lays out a rerun of the paper, with its figures beside ours. */
public final class PaperReport {
  private static final String OVERLOADED = "overloaded";

  private PaperReport() {}

  public static SimReport of(PaperResults rerun) {
    return new ReportContents(
        "Crosby and Wallach's experiments, rerun on a synthetic trace",
        List.of(claims(rerun.table7())),
        PaperPlots.of(rerun),
        List.of(
            peakRates("Table 3: signing at 80% of overload", rerun.table3(), PaperNotes.TABLE_3),
            peakRates("Table 4: verifying at 80% of overload", rerun.table4(), PaperNotes.TABLE_4),
            table7(rerun.table7()),
            proofs(rerun.proofs())),
        List.of(
            PaperNotes.METHOD,
            "Table 7 played %s minutes of the hour; its counts are scaled to 60."
                .formatted(NumberText.about(rerun.minutes()))),
        rerun);
  }

  /** Says what became of the paper's two main claims, whichever way they went. */
  private static String claims(List<WaveVerification.WaveRow> rows) {
    return "With DSA, Merkle signatures at 8x %s, and spliced signatures at 32x %s."
        .formatted(outcome(rows, "merkle", 8), outcome(rows, "spliced", 32));
  }

  private static String outcome(List<WaveVerification.WaveRow> rows, String mode, int copies) {
    WaveVerification.WaveRow row =
        rows.stream()
            .filter(r -> r.key().startsWith("dsa") && r.mode().equals(mode) && r.copies() == copies)
            .findFirst()
            .orElseThrow();
    WaveVerification.WaveFigures ours = row.ours();
    return ours == null
        ? "are overloaded after " + NumberText.span(requireNonNull(row.service().overloadBeganS()))
        : "hold, with %s million root checks for %s million forced messages"
            .formatted(
                NumberText.about(ours.rootChecks() / 1e6), NumberText.about(ours.forced() / 1e6));
  }

  private static String beside(@Nullable Double paper, @Nullable Double ours) {
    return paper == null || ours == null
        ? NumberText.aboutOrNone(paper) + " | " + NumberText.aboutOrNone(ours)
        : (paper >= 1000 ? NumberText.count(Math.round(paper)) : NumberText.about(paper))
            + " | "
            + NumberText.about(ours)
            + " ("
            + NumberText.ratio(ours, paper)
            + ")";
  }

  private static ReportTable peakRates(String title, List<PeakRates.RateRow> rows, String note) {
    return new ReportTable(
        title + "; paper | ours (ratio)",
        2,
        List.of("key", "mode", "messages a second", "mean latency, ms", "messages a root"),
        rows.stream()
            .map(
                row ->
                    List.of(
                        row.key(),
                        row.mode(),
                        beside(row.paper().perSecond(), row.ours().perSecond()),
                        beside(row.paper().latencyMs(), row.ours().latencyMs()),
                        beside(row.paper().batch(), row.ours().batch())))
            .toList(),
        List.of(note));
  }

  private static ReportTable table7(List<WaveVerification.WaveRow> rows) {
    return new ReportTable(
        "Table 7: verifying an hour, in millions; paper | ours (ratio)",
        2,
        List.of("key", "mode, load", "mean latency, ms", "messages", "forced", "root checks"),
        rows.stream()
            .map(
                row ->
                    List.of(
                        row.key(),
                        row.mode()
                            + " "
                            + row.copies()
                            + "x"
                            + (row.hint().equals("conversation") ? " *" : ""),
                        latency(row),
                        millions(row, WaveVerification.WaveFigures::messages),
                        millions(row, WaveVerification.WaveFigures::forced),
                        millions(row, WaveVerification.WaveFigures::rootChecks)))
            .toList(),
        PaperNotes.TABLE_7);
  }

  private static String latency(WaveVerification.WaveRow row) {
    WaveVerification.WaveFigures paper = row.paper();
    WaveVerification.WaveFigures ours = row.ours();
    if (paper != null && ours != null) {
      return beside(paper.latencyMs(), ours.latencyMs());
    }
    return (paper == null ? OVERLOADED : NumberText.about(paper.latencyMs()))
        + " | "
        + (ours == null ? OVERLOADED : NumberText.about(ours.latencyMs()));
  }

  private static String millions(
      WaveVerification.WaveRow row, ToDoubleFunction<WaveVerification.WaveFigures> count) {
    WaveVerification.WaveFigures paper = row.paper();
    WaveVerification.WaveFigures ours = row.ours();
    return beside(
        paper == null ? null : count.applyAsDouble(paper) / 1e6,
        ours == null ? null : count.applyAsDouble(ours) / 1e6);
  }

  private static ReportTable proofs(List<ProofCosts.ProofRow> rows) {
    return new ReportTable(
        "Figures 9 and 10: one proof, on this machine; paper | ours (ratio)",
        1,
        List.of("mode", "leaves", "generate, µs", "verify, µs", "bytes"),
        rows.stream()
            .map(
                row ->
                    List.of(
                        row.mode(),
                        NumberText.count(row.leaves()),
                        beside(row.paperUs(), row.generateUs()),
                        beside(row.paperUs(), row.verifyUs()),
                        beside(row.paperBytes(), row.bytes())))
            .toList(),
        List.of(PaperNotes.FIGURES));
  }
}
