package org.splicesig.sim.internal.plan;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleConsumer;
import org.splicesig.sim.Budget;
import org.splicesig.sim.ProgressListener;
import org.splicesig.sim.internal.gateway.GatewayEstimate;
import org.splicesig.sim.internal.gateway.GatewayModel;
import org.splicesig.sim.internal.model.Traffic;
import org.splicesig.sim.internal.run.Experiment;
import org.splicesig.sim.internal.run.ModeComparison;
import org.splicesig.sim.internal.run.ModeResult;
import org.splicesig.sim.internal.run.ParallelResults;
import org.splicesig.sim.internal.run.ServerSetup;
import org.splicesig.sim.internal.run.SigningResult;
import org.splicesig.sim.internal.run.VerifyingResult;

/**
 * Replays a trace as it is, and then searches for the steady load that overloads each queue.
 * Headroom is that load over the trace's {@link PeakRate}.
 */
public final class Planner {
  private static final double SAFE_SHARE = 0.8;
  private static final List<Double> CURVE = List.of(0.01, 0.1, 0.5, SAFE_SHARE, 0.95);
  private static final double DAY_NANOS = TimeUnit.DAYS.toNanos(1);

  private final ModeComparison asRecorded;

  private final Budget budget;
  private final double days;
  private final double signingPeak;
  private final double verifyingPeak;

  public Planner(ModeComparison asRecorded, Budget budget) {
    for (ModeResult run : asRecorded.runs()) {
      checkArgument(
          run.untested().isEmpty(),
          "the observed server %s, so there is no load to plan for; %s",
          run.untested().orElse(""),
          ModeResult.HOW_TO_ADD_LOAD);
    }
    this.asRecorded = asRecorded;

    this.budget = budget;
    Traffic traffic = asRecorded.experiment().traffic();
    days = traffic.durationNanos() / DAY_NANOS;
    signingPeak = PeakRate.of(traffic::outgoing);
    verifyingPeak = PeakRate.of(traffic::incoming);
  }

  static boolean hasRoom(double headroom) {
    return headroom * SAFE_SHARE >= 1;
  }

  public CapacityPlan plan(ProgressListener progress) {
    List<ModePlan> modes = new ArrayList<>();
    List<GatewayPlan> gateways = new ArrayList<>();
    for (ModeResult run : asRecorded.runs()) {
      ModePlan mode = plan(run, done -> progress.report("searching " + run.mode(), done));
      modes.add(mode);
      GatewayEstimate estimate =
          GatewayModel.play(
              setup(run),
              asRecorded.experiment().traffic(),
              done -> progress.report("modelling a gateway, " + run.mode(), done));
      double verifyingP99 = run.verifying().service().latencyMs().p99();
      gateways.add(GatewayPlan.of(mode, estimate, verifyingP99, budget, days));
    }
    PlainSigning plain = PlainSigning.of(asRecorded, signingPeak, verifyingPeak, budget, days);
    return new CapacityPlan(
        asRecorded, signingPeak, verifyingPeak, budget, modes, gateways, plain, Advice.from(modes));
  }

  private ServerSetup setup(ModeResult run) {
    return ServerSetup.virtual(
        run.mode(),
        asRecorded.experiment().scenario(),
        asRecorded.costs(),
        asRecorded.maxRoots(),
        true);
  }

  private ModePlan plan(ModeResult run, DoubleConsumer progress) {
    progress.accept(0);
    Experiment experiment = asRecorded.experiment();
    ServerSetup setup = setup(run);
    int bytes = (int) Math.round(experiment.trace().meanBytes());
    VerifyingResult verified = run.verifying();
    // With nothing forced, a lazy verifier has no limit that a probe could see.
    double wanted = Math.max(0.1, (double) verified.forced() / Math.max(1, verified.messages()));
    Prober signer = new Prober(setup, QueueSide.SIGNING, bytes, wanted);
    Prober verifier = new Prober(setup, QueueSide.VERIFYING, bytes, wanted);

    ParallelResults<Probe, Probe> limits =
        ParallelResults.run(signer::overloadPoint, verifier::overloadPoint);
    double toSign = limits.first().perSecond() / signingPeak;
    double toVerify = limits.second().perSecond() / verifyingPeak;
    double headroom = Math.min(toSign, toVerify);
    List<ModePlan.LoadPoint> curve = new ArrayList<>();
    for (double share : headroom > 0 ? CURVE : List.<Double>of()) {
      progress.accept(0.5 + 0.5 * curve.size() / CURVE.size());
      double load = share * headroom;
      var both =
          ParallelResults.run(
              () -> signer.at(load * signingPeak), () -> verifier.at(load * verifyingPeak));
      curve.add(new ModePlan.LoadPoint(load, both.first(), both.second()));
    }

    SigningResult signed = run.signing();

    double p99 = signed.service().latencyMs().p99() + verified.service().latencyMs().p99();
    boolean overloaded = run.overloadBeganS().isPresent();

    Double price = budget.price();
    return new ModePlan(
        run.mode().toString(),
        headroom,
        toSign <= toVerify
            ? bottleneck(signer, limits.first())
            : bottleneck(verifier, limits.second()),
        limits.first().perSecond(),
        limits.second().perSecond(),
        curve.isEmpty() ? null : curve.get(CURVE.indexOf(SAFE_SHARE)),
        curve,
        overloaded,
        p99,
        !overloaded && hasRoom(headroom) && budget.allows(p99),
        signed.signatureBytes(),
        signed.messages() * (signed.messageBytes() + signed.signatureBytes()) / days,
        signed.rootSignatures() / days,
        price == null ? null : price * signed.rootSignatures() / days);
  }

  /** Names what takes the most time at the overload point. */
  private static String bottleneck(Prober prober, Probe limit) {
    boolean roots = prober.rootNanos() > limit.batch() * prober.messageNanos();
    if (prober.side() == QueueSide.VERIFYING) {
      return roots ? "root checks" : "verifier's hashing";
    }
    if (!roots) {
      return "signer's hashing";
    }
    return prober.rootNanos() > prober.setup().costs().signRoot() ? "key's quota" : "key's speed";
  }
}
