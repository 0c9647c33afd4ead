package org.splicesig.sim.internal.paper;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;
import org.splicesig.sim.Federation;
import org.splicesig.sim.Load;
import org.splicesig.sim.Network;
import org.splicesig.sim.Scenario;
import org.splicesig.sim.Tuning;
import org.splicesig.sim.internal.cost.Costs;
import org.splicesig.sim.internal.plan.Probe;
import org.splicesig.sim.internal.plan.Prober;
import org.splicesig.sim.internal.plan.Side;
import org.splicesig.sim.internal.run.Setup;
import org.splicesig.splice.SigningMode;

/** Tables 3 and 4: one queue at 80% of the steady load that overloads it. */
public final class PeakRates {
  /** The paper does not say how long its messages were. Table 1 hashes this much. */
  private static final int MESSAGE_BYTES = 64;

  /** Table 4's best case for splices: one signer, a batch for each message, all forced at once. */
  private static final Federation ONE_SIGNER =
      new Federation(
          1, 1, Federation.FanOut.EVERYTHING, 0, false, 0.0, 0, Federation.Hint.DESTINATION);

  /** Table 4 gives no batch sizes. */
  public record Figures(double perSecond, double latencyMs, @Nullable Double batch) {}

  public record Row(String key, String mode, Figures paper, Figures ours) {}

  private record Case(Costs costs, SigningMode mode, Figures paper) {}

  private static final List<Case> TABLE_3 =
      List.of(
          new Case(Costs.PAPER_RSA, SigningMode.SIMPLE, new Figures(80, 65, 1.0)),
          new Case(Costs.PAPER_RSA, SigningMode.MERKLE, new Figures(35_000, 38, 1107.0)),
          new Case(Costs.PAPER_RSA, SigningMode.SPLICED, new Figures(21_500, 47, 846.0)),
          // The paper has "< 1" for this latency.
          new Case(Costs.PAPER_DSA, SigningMode.SIMPLE, new Figures(800, 1, 1.0)),
          new Case(Costs.PAPER_DSA, SigningMode.MERKLE, new Figures(41_000, 3.0, 108.0)),
          new Case(Costs.PAPER_DSA, SigningMode.SPLICED, new Figures(23_000, 4.4, 88.0)));

  private static final List<Case> TABLE_4 =
      List.of(
          new Case(Costs.PAPER_RSA, SigningMode.SIMPLE, new Figures(2800, 2.8, null)),
          new Case(Costs.PAPER_RSA, SigningMode.MERKLE, new Figures(2800, 2.4, null)),
          new Case(Costs.PAPER_RSA, SigningMode.SPLICED, new Figures(12_700, 7.5, null)),
          new Case(Costs.PAPER_DSA, SigningMode.SIMPLE, new Figures(500, 8.9, null)),
          new Case(Costs.PAPER_DSA, SigningMode.MERKLE, new Figures(500, 8.8, null)),
          new Case(Costs.PAPER_DSA, SigningMode.SPLICED, new Figures(11_200, 11.2, null)));

  private PeakRates() {}

  /** Returns Table 3 for signing, and Table 4 for verifying. */
  public static List<Row> rerun(Side side, long seed, DoubleConsumer progress) {
    Scenario scenario =
        new Scenario(Load.AS_RECORDED, ONE_SIGNER, Network.PERFECT, Tuning.PAPER, seed);
    List<Case> cases = side == Side.SIGNING ? TABLE_3 : TABLE_4;
    List<Row> rows = new ArrayList<>();
    for (Case each : cases) {
      progress.accept((double) rows.size() / cases.size());
      Setup setup = Setup.virtual(each.mode(), scenario, each.costs(), null, true);
      Prober prober = new Prober(setup, side, MESSAGE_BYTES, 1);
      Probe probe = prober.at(0.8 * prober.overloadPoint().perSecond());
      Figures ours = new Figures(probe.perSecond(), probe.latencyMs().mean(), probe.batch());
      rows.add(new Row(each.costs().algorithm(), each.mode().toString(), each.paper(), ours));
    }
    return rows;
  }
}
