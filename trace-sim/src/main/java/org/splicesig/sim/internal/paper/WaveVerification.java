package org.splicesig.sim.internal.paper;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;
import org.splicesig.sim.FederationModel;
import org.splicesig.sim.Network;
import org.splicesig.sim.Playback;
import org.splicesig.sim.Scenario;
import org.splicesig.sim.Tuning;
import org.splicesig.sim.internal.cost.Costs;
import org.splicesig.sim.internal.model.TraceTraffic;
import org.splicesig.sim.internal.run.QueueTimings;
import org.splicesig.sim.internal.run.Replay;
import org.splicesig.sim.internal.run.ServerSetup;
import org.splicesig.sim.internal.run.VerifyingResult;
import org.splicesig.sim.internal.trace.Trace;
import org.splicesig.splice.SigningMode;

/** Table 7: one server of eight verifies 8, 16 and 32 copies of the busiest hour. */
public final class WaveVerification {
  /** Counts are for an hour. */
  public record WaveFigures(double latencyMs, double messages, double forced, double rootChecks) {}

  /**
   * One line of the table.
   *
   * @param paper null where the paper was overloaded
   * @param ours null where this run was, which then stopped
   */
  public record WaveRow(
      String key,
      String mode,
      String hint,
      int copies,
      @Nullable WaveFigures paper,
      @Nullable WaveFigures ours,
      QueueTimings service) {}

  /** A line to run, with what the paper found. */
  public record WaveCase(
      Costs costs,
      SigningMode mode,
      FederationModel.Hint hint,
      int copies,
      @Nullable WaveFigures paper) {
    WaveCase(Costs costs, SigningMode mode, int copies, @Nullable WaveFigures paper) {
      this(costs, mode, FederationModel.Hint.DESTINATION, copies, paper);
    }
  }

  private static final WaveFigures DSA_32X = new WaveFigures(71.7, 9.01e6, 4.73e6, 1.82e6);
  private static final WaveFigures DSA_8X = new WaveFigures(17.2, 2.16e6, 1.11e6, 0.93e6);

  public static final ImmutableList<WaveCase> TABLE_7 =
      ImmutableList.of(
          new WaveCase(
              Costs.PAPER_RSA,
              SigningMode.SPLICED,
              16,
              new WaveFigures(10.1, 4.18e6, 2.26e6, 1.66e6)),
          new WaveCase(
              Costs.PAPER_RSA,
              SigningMode.SPLICED,
              32,
              new WaveFigures(16.0, 9.01e6, 4.73e6, 2.66e6)),
          new WaveCase(Costs.PAPER_DSA, SigningMode.SPLICED, 8, DSA_8X),
          new WaveCase(
              Costs.PAPER_DSA,
              SigningMode.SPLICED,
              16,
              new WaveFigures(30.1, 4.18e6, 2.26e6, 1.59e6)),
          new WaveCase(Costs.PAPER_DSA, SigningMode.SPLICED, 32, DSA_32X),
          new WaveCase(
              Costs.PAPER_RSA,
              SigningMode.MERKLE,
              8,
              new WaveFigures(13.7, 2.16e6, 1.11e6, 2.16e6)),
          new WaveCase(Costs.PAPER_RSA, SigningMode.MERKLE, 16, null),
          new WaveCase(Costs.PAPER_DSA, SigningMode.MERKLE, 8, null),
          // Section 6.2 of the paper splices by conversation, so that is shown too.
          new WaveCase(
              Costs.PAPER_DSA, SigningMode.SPLICED, FederationModel.Hint.CONVERSATION, 8, DSA_8X),
          new WaveCase(
              Costs.PAPER_DSA,
              SigningMode.SPLICED,
              FederationModel.Hint.CONVERSATION,
              32,
              DSA_32X));

  private WaveVerification() {}

  /** Plays the first {@code minutes} of {@code hour} for each line, and scales the counts. */
  public static List<WaveRow> rerun(
      List<WaveCase> cases, Trace hour, double minutes, long seed, DoubleConsumer progress) {
    double work = cases.stream().mapToInt(WaveCase::copies).sum();
    double done = 0;
    List<WaveRow> rows = new ArrayList<>();
    for (WaveCase each : cases) {
      double before = done;
      Scenario scenario =
          new Scenario(
              new Playback(each.copies(), 1, false, minutes * 60),
              FederationModel.PAPER.with(each.hint()),
              Network.PERFECT,
              Tuning.PAPER,
              seed);
      ServerSetup setup = ServerSetup.virtual(each.mode(), scenario, each.costs(), null, true);
      VerifyingResult result =
          new Replay(setup, new TraceTraffic(hour, scenario))
              .verify(share -> progress.accept((before + share * each.copies()) / work));
      rows.add(row(each, result, 60 / minutes));
      done += each.copies();
    }
    return rows;
  }

  private static WaveRow row(WaveCase each, VerifyingResult result, double scale) {
    QueueTimings service = result.service();
    return new WaveRow(
        each.costs().algorithm(),
        each.mode().toString(),
        each.hint().name().toLowerCase(Locale.ROOT),
        each.copies(),
        each.paper(),
        service.overloaded()
            ? null
            : new WaveFigures(
                service.latencyMs().mean(),
                result.messages() * scale,
                result.forced() * scale,
                result.rootChecks() * scale),
        service);
  }
}
