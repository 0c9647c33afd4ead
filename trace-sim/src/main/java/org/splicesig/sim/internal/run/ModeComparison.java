package org.splicesig.sim.internal.run;

import com.google.common.collect.Iterators;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.splicesig.SigningKey;
import org.splicesig.sim.KeySpec;
import org.splicesig.sim.ProgressListener;
import org.splicesig.sim.Scenario;
import org.splicesig.sim.Timebase;
import org.splicesig.sim.internal.cost.CostMeter;
import org.splicesig.sim.internal.cost.Costs;
import org.splicesig.sim.internal.cost.DigestKey;
import org.splicesig.sim.internal.cost.RealKeys;
import org.splicesig.sim.internal.cost.SeededRandom;
import org.splicesig.sim.internal.model.Traffic;
import org.splicesig.splice.SigningMode;

/**
 * One experiment, replayed in several modes.
 *
 * @param maxRoots the key's quota a second, if it has one
 * @param realRoots whether a real key made and checked the root signatures
 * @param batchMillis how often the peers signed
 */
public record ModeComparison(
    Experiment experiment,
    Costs costs,
    @Nullable Double maxRoots,
    Timebase clock,
    boolean realRoots,
    double batchMillis,
    List<ModeResult> runs) {
  /** The longest that {@link KeySpec.RootSource#AUTO} lets the real key take, in one mode. */
  private static final long AFFORDABLE_NANOS = TimeUnit.SECONDS.toNanos(5);

  private static final Duration WARM_UP = Duration.ofMillis(50);

  public static ModeComparison play(
      Experiment experiment,
      List<SigningMode> modes,
      KeySpec key,
      Costs baseCosts,
      Timebase clock,
      boolean stopAtOverload,
      ProgressListener progress)
      throws IOException {
    Scenario scenario = experiment.scenario();
    Costs costs = baseCosts.with(key);
    boolean realTime = clock == Timebase.REAL;
    boolean realRoots = realTime || usesRealKey(experiment, key, baseCosts);
    SeededRandom random = new SeededRandom(scenario.seed());
    Supplier<SigningKey> keys =
        () ->
            realTime
                ? RealKeys.generate(key.algorithm())
                : realRoots
                    ? RealKeys.generate(key.algorithm(), new SeededRandom(random.nextLong()))
                    : DigestKey.of(costs.rootSignatureBytes());
    SigningKey own = keys.get();
    SigningKey peers = keys.get();
    if (realTime) {
      // Otherwise the first mode would be timed before the compiler has seen the code.
      new CostMeter(own, WARM_UP).measure(done -> progress.report("warming up", done));
    }
    Costs charges = realTime ? baseCosts.waived().with(key) : costs;
    List<ModeResult> runs = new ArrayList<>();
    double batchMillis = 0;
    for (SigningMode mode : modes) {
      ServerSetup setup =
          new ServerSetup(
              mode, scenario, costs, charges, key.maxRoots(), own, peers, stopAtOverload);
      batchMillis = setup.batchMillis();
      Replay replay = new Replay(setup, experiment.traffic());
      DoubleConsumer playing = done -> progress.report("replaying " + mode, done);
      runs.add(
          realTime
              ? replay.onRealClock(done -> progress.report("preparing " + mode, done), playing)
              : replay.onVirtualClock(playing));
    }
    return new ModeComparison(
        experiment, costs, key.maxRoots(), clock, realRoots, batchMillis, runs);
  }

  private static boolean usesRealKey(Experiment experiment, KeySpec key, Costs costs) {
    if (key.roots() != KeySpec.RootSource.AUTO) {
      return key.roots() == KeySpec.RootSource.REAL;
    }
    // At worst each message has a root of its own, and each peer's queue tests its key.
    long affordable =
        AFFORDABLE_NANOS / Math.max(1, costs.signRoot() + costs.checkRoot())
            - experiment.scenario().federation().signers();
    Traffic traffic = experiment.traffic();
    int most = (int) Math.max(0, Math.min(affordable, Integer.MAX_VALUE));
    return Iterators.advance(traffic.incoming(), most) < most
        && Iterators.advance(traffic.outgoing(), most) < most;
  }
}
