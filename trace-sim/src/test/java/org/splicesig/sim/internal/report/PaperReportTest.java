package org.splicesig.sim.internal.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.sim.FederationModel;
import org.splicesig.sim.Fixtures;
import org.splicesig.sim.internal.cost.Costs;
import org.splicesig.sim.internal.paper.PaperResults;
import org.splicesig.sim.internal.paper.PeakRates;
import org.splicesig.sim.internal.paper.ProofCosts;
import org.splicesig.sim.internal.paper.WaveVerification;
import org.splicesig.sim.internal.plan.QueueSide;
import org.splicesig.sim.internal.run.ParallelResults;
import org.splicesig.sim.internal.synthetic.WaveStatistics;
import org.splicesig.splice.SigningMode;

@Tag("slow")
class PaperReportTest {
  private static PaperResults rerun;

  @BeforeAll
  static void run() throws IOException {
    var both =
        ParallelResults.run(
            () -> PeakRates.rerun(QueueSide.VERIFYING, 1, done -> {}),
            () -> ProofCosts.measure(Duration.ofMillis(1), done -> {}));
    var claims =
        WaveVerification.TABLE_7.stream()
            .filter(
                each ->
                    each.costs().equals(Costs.PAPER_DSA)
                        && each.hint() == FederationModel.Hint.DESTINATION)
            .filter(each -> each.copies() == (each.mode() == SigningMode.MERKLE ? 8 : 32))
            .toList();
    // A quarter of the hour has its load, and is quicker to make.
    var table7 =
        WaveVerification.rerun(
            claims, Fixtures.wave(WaveStatistics.USERS, 15, 1), 2, 1, done -> {});
    rerun = new PaperResults(2, List.of(), both.first(), table7, both.second());
  }

  @Test
  void showsThePapersClaims() {
    assertThat(PaperReport.of(rerun).text().replace('\n', ' '))
        .contains(
            "synthetic",
            "Merkle signatures at 8x are overloaded",
            "spliced signatures at 32x hold");
    assertThat(rerun.table7())
        .filteredOn(row -> row.copies() == 32 && row.hint().equals("destination"))
        .hasSize(1)
        .allSatisfy(row -> assertThat(row.ours().rootChecks()).isLessThan(row.ours().forced()));
  }

  @Test
  void ratesThatTable1DecidesAreThePapers() {
    assertThat(rerun.table4())
        .filteredOn(row -> !row.mode().equals("spliced"))
        .hasSize(4)
        .allSatisfy(
            row ->
                assertThat(row.ours().perSecond())
                    .isCloseTo(row.paper().perSecond(), withinPercentage(10)));
  }

  @Test
  void aMerkleProofGrowsByAHashForEachDoubling() {
    assertThat(rerun.proofs())
        .filteredOn(row -> row.mode().equals("merkle"))
        .isNotEmpty()
        .allSatisfy(row -> assertThat(row.bytes() - row.paperBytes()).isBetween(50.0, 80.0));
  }

  @Test
  void drawsEveryPlot(@TempDir Path directory) throws Exception {
    Chromium.assertPlotsDrawn(Chromium.render(PaperReport.of(rerun).html(), directory), 6);
  }
}
