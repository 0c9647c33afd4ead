package org.splicesig.sim.internal.paper;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;
import org.splicesig.sim.FederationModel;
import org.splicesig.sim.Network;
import org.splicesig.sim.Playback;
import org.splicesig.sim.Scenario;
import org.splicesig.sim.Tuning;
import org.splicesig.sim.internal.cost.Costs;
import org.splicesig.sim.internal.plan.Probe;
import org.splicesig.sim.internal.plan.Prober;
import org.splicesig.sim.internal.plan.QueueSide;
import org.splicesig.sim.internal.run.ServerSetup;
import org.splicesig.splice.SigningMode;

/** Tables 3 and 4: one queue at 80% of the steady load that overloads it. */
public final class PeakRates {
  /** The paper does not say how long its messages were. Table 1 hashes this much. */
  private static final int MESSAGE_BYTES = 64;

  /** Table 4's best case for splices: one signer, a batch for each message, all forced at once. */
  private static final FederationModel ONE_SIGNER =
      new FederationModel(
          1,
          1,
          FederationModel.FanOut.EVERYTHING,
          0,
          false,
          0.0,
          0,
          FederationModel.Hint.DESTINATION);

  /** Table 4 gives no batch sizes. */
  public record RateFigures(double perSecond, double latencyMs, @Nullable Double batch) {}

  public record RateRow(String key, String mode, RateFigures paper, RateFigures ours) {}

  private record RateCase(Costs costs, SigningMode mode, RateFigures paper) {}

  private static final List<RateCase> TABLE_3 =
      List.of(
          new RateCase(Costs.PAPER_RSA, SigningMode.SIMPLE, new RateFigures(80, 65, 1.0)),
          new RateCase(Costs.PAPER_RSA, SigningMode.MERKLE, new RateFigures(35_000, 38, 1107.0)),
          new RateCase(Costs.PAPER_RSA, SigningMode.SPLICED, new RateFigures(21_500, 47, 846.0)),
          // The paper has "< 1" for this latency.
          new RateCase(Costs.PAPER_DSA, SigningMode.SIMPLE, new RateFigures(800, 1, 1.0)),
          new RateCase(Costs.PAPER_DSA, SigningMode.MERKLE, new RateFigures(41_000, 3.0, 108.0)),
          new RateCase(Costs.PAPER_DSA, SigningMode.SPLICED, new RateFigures(23_000, 4.4, 88.0)));

  private static final List<RateCase> TABLE_4 =
      List.of(
          new RateCase(Costs.PAPER_RSA, SigningMode.SIMPLE, new RateFigures(2800, 2.8, null)),
          new RateCase(Costs.PAPER_RSA, SigningMode.MERKLE, new RateFigures(2800, 2.4, null)),
          new RateCase(Costs.PAPER_RSA, SigningMode.SPLICED, new RateFigures(12_700, 7.5, null)),
          new RateCase(Costs.PAPER_DSA, SigningMode.SIMPLE, new RateFigures(500, 8.9, null)),
          new RateCase(Costs.PAPER_DSA, SigningMode.MERKLE, new RateFigures(500, 8.8, null)),
          new RateCase(Costs.PAPER_DSA, SigningMode.SPLICED, new RateFigures(11_200, 11.2, null)));

  private PeakRates() {}

  /** Returns Table 3 for signing, and Table 4 for verifying. */
  public static List<RateRow> rerun(QueueSide side, long seed, DoubleConsumer progress) {
    Scenario scenario =
        new Scenario(Playback.AS_RECORDED, ONE_SIGNER, Network.PERFECT, Tuning.PAPER, seed);
    List<RateCase> cases = side == QueueSide.SIGNING ? TABLE_3 : TABLE_4;
    List<RateRow> rows = new ArrayList<>();
    for (RateCase each : cases) {
      progress.accept((double) rows.size() / cases.size());
      ServerSetup setup = ServerSetup.virtual(each.mode(), scenario, each.costs(), null, true);
      Prober prober = new Prober(setup, side, MESSAGE_BYTES, 1);
      Probe probe = prober.at(0.8 * prober.overloadPoint().perSecond());
      RateFigures ours =
          new RateFigures(probe.perSecond(), probe.latencyMs().mean(), probe.batch());
      rows.add(new RateRow(each.costs().algorithm(), each.mode().toString(), each.paper(), ours));
    }
    return rows;
  }
}
