package org.splicesig.sim.internal.plan;

import java.util.List;
import org.splicesig.sim.internal.cost.Costs;
import org.splicesig.sim.internal.model.SteadyTraffic;
import org.splicesig.sim.internal.run.Latency;
import org.splicesig.sim.internal.run.QueueTimings;
import org.splicesig.sim.internal.run.Replay;
import org.splicesig.sim.internal.run.ServerSetup;
import org.splicesig.sim.internal.run.SigningResult;
import org.splicesig.sim.internal.run.VerifyingResult;
import org.splicesig.splice.SigningMode;

/**
 * Tries steady loads on one queue. As in the paper, a load is held if a minute of it leaves no more
 * than a second of work waiting. A minute near a fast queue's limit is tens of millions of
 * messages, so a probe stops at a set number, and counts as overloaded if its waits are growing
 * fast enough to reach a second in a minute.
 *
 * @param bytes the size of each message
 * @param wanted the share of messages that are forced on arrival
 */
public record Prober(ServerSetup setup, QueueSide side, int bytes, double wanted) {
  private static final double MINUTE = 60;
  private static final double PRECISION = 1.02;
  private static final double SLOWEST = 1e-4;
  private static final int FEWEST_MESSAGES = 400;

  /** The library's largest batch, unless it is told otherwise. */
  private static final int FULL_BATCH = 16_384;

  /** Returns the highest rate that is held, to 2%, with messages evenly spaced; 0 if none is. */
  public Probe overloadPoint() {
    Probe held = null;
    double failed = Double.POSITIVE_INFINITY;
    double step = 1.1;
    for (double rate = guess(); rate >= SLOWEST; step *= step) {
      Probe probe = run(rate, /* even= */ true);
      if (probe.overloaded()) {
        failed = rate;
      } else {
        held = probe;
      }
      if (held == null) {
        rate /= Math.min(step, 10);
      } else if (failed <= held.perSecond() * PRECISION) {
        return held;
      } else {
        rate = Math.min(held.perSecond() * step, Math.sqrt(held.perSecond() * failed));
      }
    }
    return new Probe(0, true, 0, new Latency(0, 0, 0, 0, 0, 0));
  }

  /** Returns what a rate is like when messages come at random. */
  public Probe at(double perSecond) {
    return run(perSecond, /* even= */ false);
  }

  /** Returns the nanoseconds that one message costs, beside its share of a root operation. */
  public long messageNanos() {
    Costs costs = setup.costs();
    return side == QueueSide.SIGNING
        ? costs.toSign(setup.mode(), bytes)
        : costs.toVerify(setup.mode(), bytes);
  }

  public long rootNanos() {
    return side == QueueSide.SIGNING ? setup.keyTurnNanos() : setup.costs().checkRoot();
  }

  /** Where the search starts. A poor guess costs a few probes. */
  private double guess() {
    boolean batches =
        setup.mode() == SigningMode.SPLICED
            || (setup.mode() == SigningMode.MERKLE
                && (side == QueueSide.SIGNING || setup.scenario().tuning().rootCache()));
    return 1e9 / (messageNanos() + (double) rootNanos() / (batches ? FULL_BATCH : 1));
  }

  private Probe run(double rate, boolean even) {
    SteadyTraffic traffic =
        new SteadyTraffic(
            rate, Math.round(seconds(rate, even) * 1e9), even, bytes, wanted, setup.scenario());
    Replay replay = new Replay(setup, traffic);
    if (side == QueueSide.SIGNING) {
      SigningResult signing = replay.sign(done -> {});
      return probe(rate, even, signing.batchSize().mean(), signing.service());
    }
    VerifyingResult verifying = replay.verify(done -> {});
    double batch = (double) verifying.messages() / Math.max(1, verifying.rootChecks());
    return probe(rate, even, batch, verifying.service());
  }

  /** Long enough for many batches, so that their coming and going is not taken for growth. */
  private double seconds(double rate, boolean searching) {
    double most = (side == QueueSide.SIGNING ? 4 : 1) * (searching ? 4 : 2) * FULL_BATCH;
    double turn =
        side == QueueSide.SIGNING ? setup.keyTurnNanos() / 1e9 : setup.batchMillis() / 1e3;
    return Math.max(Math.min(MINUTE, most / rate), Math.max(FEWEST_MESSAGES / rate, 12 * turn));
  }

  private static Probe probe(double rate, boolean even, double batch, QueueTimings service) {
    boolean overloaded = service.overloaded() || (even && growth(service.backlog()) > 1 / MINUTE);
    return new Probe(rate, overloaded, batch, service.latencyMs());
  }

  /**
   * Returns the seconds that waits grow by in a second, from the second quarter to the third. In
   * the first the queue is filling, and the last is spared the work of any further arrivals.
   */
  private static double growth(List<QueueTimings.TimeSlice> slices) {
    int quarter = slices.size() / 4;
    double before = meanWait(slices.subList(quarter, 2 * quarter));
    double after = meanWait(slices.subList(2 * quarter, 3 * quarter));
    return (after - before) / 1e3 / slices.get(quarter - 1).timeS();
  }

  private static double meanWait(List<QueueTimings.TimeSlice> slices) {
    return slices.stream().mapToDouble(QueueTimings.TimeSlice::meanWaitMs).average().orElseThrow();
  }
}
