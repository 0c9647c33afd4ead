package org.splicesig.sim.internal.flood;

import static com.google.common.base.Preconditions.checkState;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import org.splicesig.sim.FederationModel;
import org.splicesig.sim.Network;
import org.splicesig.sim.Playback;
import org.splicesig.sim.Scenario;
import org.splicesig.sim.Tuning;
import org.splicesig.sim.internal.model.SteadyTraffic;
import org.splicesig.sim.internal.run.Latency;
import org.splicesig.sim.internal.run.Replay;
import org.splicesig.sim.internal.run.ServerSetup;
import org.splicesig.sim.internal.run.VerifyingResult;
import org.splicesig.splice.SigningMode;

/**
 * Plays messages, each with a root of its own and forged copies ahead of it, through the library's
 * verifier on the virtual clock. Genuine messages come at random (a Poisson process), and all are
 * forced on arrival.
 */
public record Flood(Network network, long seed) {
  /** The roots in one run, forgeries included, unless that would leave too few genuine ones. */
  private static final int ROOTS = 20_000;

  private static final int LEAST_GENUINE = 100;
  private static final int MESSAGE_BYTES = 256;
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

  /**
   * One rate of arrivals.
   *
   * @param load the share of a core that it needs
   * @param latencyMs of the genuine messages; null from a load of 1, where it grows without end
   */
  public record FloodPoint(double rootsPerSecond, double load, @Nullable Latency latencyMs) {}

  /** One defence at every rate. {@code capacity} is the roots a second that fill its core. */
  public record FloodCurve(CheckCosts defence, double capacity, List<FloodPoint> points) {}

  /** One scheme, with a curve for each defence. */
  public record Result(String scheme, List<FloodCurve> curves) {}

  /** Plays every defence at the same rates: 50% and 90% of the first's and the last's capacity. */
  public Result play(String scheme, List<CheckCosts> defences, DoubleConsumer progress) {
    double[] rates =
        DoubleStream.of(capacity(defences.get(0)), capacity(defences.get(defences.size() - 1)))
            .flatMap(capacity -> DoubleStream.of(0.5 * capacity, 0.9 * capacity))
            .sorted()
            .toArray();
    List<FloodCurve> curves = new ArrayList<>();
    for (CheckCosts defence : defences) {
      List<FloodPoint> points = new ArrayList<>();
      for (double rate : rates) {
        progress.accept((curves.size() + (double) points.size() / rates.length) / defences.size());
        double load = rate / capacity(defence);
        points.add(new FloodPoint(rate, load, load < 1 ? latency(defence, rate) : null));
      }
      curves.add(new FloodCurve(defence, capacity(defence), points));
    }
    return new Result(scheme, curves);
  }

  private double capacity(CheckCosts defence) {
    return defence.capacity(network.forgeries());
  }

  /** Returns how many genuine messages a run has, on average. */
  public double messages() {
    return Math.max(LEAST_GENUINE, ROOTS / (1 + network.forgeries()));
  }

  private Latency latency(CheckCosts defence, double rootsPerSecond) {
    Scenario scenario =
        new Scenario(Playback.AS_RECORDED, ONE_SIGNER, network, Tuning.LIBRARY, seed);
    double genuine = rootsPerSecond / (1 + network.forgeries());
    long nanos = Math.round(1e9 * messages() / genuine);
    VerifyingResult run =
        new Replay(
                ServerSetup.virtual(SigningMode.SIMPLE, scenario, defence.costs(), null, false),
                new SteadyTraffic(genuine, nanos, false, MESSAGE_BYTES, 1, scenario))
            .verify(done -> {});
    checkState(run.wrongVerdicts() == 0, "the verifier gave a wrong verdict");
    return run.service().latencyMs();
  }
}
