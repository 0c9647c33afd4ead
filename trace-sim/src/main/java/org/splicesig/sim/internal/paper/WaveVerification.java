package org.splicesig.sim.internal.paper;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;
import org.splicesig.sim.Federation;
import org.splicesig.sim.Load;
import org.splicesig.sim.Network;
import org.splicesig.sim.Scenario;
import org.splicesig.sim.Tuning;
import org.splicesig.sim.internal.cost.Costs;
import org.splicesig.sim.internal.model.TraceTraffic;
import org.splicesig.sim.internal.run.Replay;
import org.splicesig.sim.internal.run.Service;
import org.splicesig.sim.internal.run.Setup;
import org.splicesig.sim.internal.run.Verifying;
import org.splicesig.sim.internal.trace.Trace;
import org.splicesig.splice.SigningMode;

/** Table 7: one server of eight verifies 8, 16 and 32 copies of the busiest hour. */
public final class WaveVerification {
  /** Counts are for an hour. */
  public record Figures(double latencyMs, double messages, double forced, double rootChecks) {}

  /**
   * One line of the table.
   *
   * @param paper null where the paper was overloaded
   * @param ours null where this run was, which then stopped
   */
  public record Row(
      String key,
      String mode,
      String hint,
      int copies,
      @Nullable Figures paper,
      @Nullable Figures ours,
      Service service) {}

  /** A line to run, with what the paper found. */
  public record Case(
      Costs costs, SigningMode mode, Federation.Hint hint, int copies, @Nullable Figures paper) {
    Case(Costs costs, SigningMode mode, int copies, @Nullable Figures paper) {
      this(costs, mode, Federation.Hint.DESTINATION, copies, paper);
    }
  }

  private static final Figures DSA_32X = new Figures(71.7, 9.01e6, 4.73e6, 1.82e6);
  private static final Figures DSA_8X = new Figures(17.2, 2.16e6, 1.11e6, 0.93e6);

  public static final ImmutableList<Case> TABLE_7 =
      ImmutableList.of(
          new Case(
              Costs.PAPER_RSA, SigningMode.SPLICED, 16, new Figures(10.1, 4.18e6, 2.26e6, 1.66e6)),
          new Case(
              Costs.PAPER_RSA, SigningMode.SPLICED, 32, new Figures(16.0, 9.01e6, 4.73e6, 2.66e6)),
          new Case(Costs.PAPER_DSA, SigningMode.SPLICED, 8, DSA_8X),
          new Case(
              Costs.PAPER_DSA, SigningMode.SPLICED, 16, new Figures(30.1, 4.18e6, 2.26e6, 1.59e6)),
          new Case(Costs.PAPER_DSA, SigningMode.SPLICED, 32, DSA_32X),
          new Case(
              Costs.PAPER_RSA, SigningMode.MERKLE, 8, new Figures(13.7, 2.16e6, 1.11e6, 2.16e6)),
          new Case(Costs.PAPER_RSA, SigningMode.MERKLE, 16, null),
          new Case(Costs.PAPER_DSA, SigningMode.MERKLE, 8, null),
          // Section 6.2 of the paper splices by conversation, so that is shown too.
          new Case(Costs.PAPER_DSA, SigningMode.SPLICED, Federation.Hint.CONVERSATION, 8, DSA_8X),
          new Case(
              Costs.PAPER_DSA, SigningMode.SPLICED, Federation.Hint.CONVERSATION, 32, DSA_32X));

  private WaveVerification() {}

  /** Plays the first {@code minutes} of {@code hour} for each line, and scales the counts. */
  public static List<Row> rerun(
      List<Case> cases, Trace hour, double minutes, long seed, DoubleConsumer progress) {
    double work = cases.stream().mapToInt(Case::copies).sum();
    double done = 0;
    List<Row> rows = new ArrayList<>();
    for (Case each : cases) {
      double before = done;
      Scenario scenario =
          new Scenario(
              new Load(each.copies(), 1, false, minutes * 60),
              Federation.PAPER.with(each.hint()),
              Network.PERFECT,
              Tuning.PAPER,
              seed);
      Setup setup = Setup.virtual(each.mode(), scenario, each.costs(), null, true);
      Verifying result =
          new Replay(setup, new TraceTraffic(hour, scenario))
              .verify(share -> progress.accept((before + share * each.copies()) / work));
      rows.add(row(each, result, 60 / minutes));
      done += each.copies();
    }
    return rows;
  }

  private static Row row(Case each, Verifying result, double scale) {
    Service service = result.service();
    return new Row(
        each.costs().algorithm(),
        each.mode().toString(),
        each.hint().name().toLowerCase(Locale.ROOT),
        each.copies(),
        each.paper(),
        service.overloaded()
            ? null
            : new Figures(
                service.latencyMs().mean(),
                result.messages() * scale,
                result.forced() * scale,
                result.rootChecks() * scale),
        service);
  }
}
