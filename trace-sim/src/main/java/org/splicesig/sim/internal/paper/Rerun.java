package org.splicesig.sim.internal.paper;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.splicesig.sim.ProgressListener;
import org.splicesig.sim.internal.plan.Side;
import org.splicesig.sim.internal.run.Both;
import org.splicesig.sim.internal.synthetic.SyntheticWave;
import org.splicesig.sim.internal.synthetic.Wave;
import org.splicesig.sim.internal.trace.Trace;

/**
 * The paper's experiments, run again.
 *
 * @param minutes how much of Table 7's hour was played
 */
public record Rerun(
    double minutes,
    List<PeakRates.Row> table3,
    List<PeakRates.Row> table4,
    List<WaveVerification.Row> table7,
    List<ProofCosts.Row> proofs) {
  public static Rerun run(double minutes, long seed, ProgressListener progress) throws IOException {
    var peaks =
        Both.run(
            () -> PeakRates.rerun(Side.SIGNING, seed, done -> {}),
            () ->
                PeakRates.rerun(
                    Side.VERIFYING, seed, done -> progress.report("Tables 3 and 4", done)));
    var proofs =
        ProofCosts.measure(
            Duration.ofMillis(200), done -> progress.report("Figures 9 and 10", done));
    Trace hour =
        new SyntheticWave(Wave.USERS, 60, seed)
            .toTrace(done -> progress.report("making a synthetic hour", done));
    var table7 =
        WaveVerification.rerun(
            WaveVerification.TABLE_7,
            hour,
            minutes,
            seed,
            done -> progress.report("Table 7", done));
    return new Rerun(minutes, peaks.first(), peaks.second(), table7, proofs);
  }
}
