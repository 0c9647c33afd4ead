package org.splicesig.sim.internal.paper;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.splicesig.sim.ProgressListener;
import org.splicesig.sim.internal.plan.QueueSide;
import org.splicesig.sim.internal.run.ParallelResults;
import org.splicesig.sim.internal.synthetic.SyntheticWave;
import org.splicesig.sim.internal.synthetic.WaveStatistics;
import org.splicesig.sim.internal.trace.Trace;

/**
 * The paper's experiments, run again.
 *
 * @param minutes how much of Table 7's hour was played
 */
public record PaperResults(
    double minutes,
    List<PeakRates.RateRow> table3,
    List<PeakRates.RateRow> table4,
    List<WaveVerification.WaveRow> table7,
    List<ProofCosts.ProofRow> proofs) {
  public static PaperResults run(double minutes, long seed, ProgressListener progress)
      throws IOException {
    var peaks =
        ParallelResults.run(
            () -> PeakRates.rerun(QueueSide.SIGNING, seed, done -> {}),
            () ->
                PeakRates.rerun(
                    QueueSide.VERIFYING, seed, done -> progress.report("Tables 3 and 4", done)));
    var proofs =
        ProofCosts.measure(
            Duration.ofMillis(200), done -> progress.report("Figures 9 and 10", done));
    Trace hour =
        new SyntheticWave(WaveStatistics.USERS, 60, seed)
            .toTrace(done -> progress.report("making a synthetic hour", done));
    var table7 =
        WaveVerification.rerun(
            WaveVerification.TABLE_7,
            hour,
            minutes,
            seed,
            done -> progress.report("Table 7", done));
    return new PaperResults(minutes, peaks.first(), peaks.second(), table7, proofs);
  }
}
