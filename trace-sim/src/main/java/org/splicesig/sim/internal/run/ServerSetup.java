package org.splicesig.sim.internal.run;

import org.jspecify.annotations.Nullable;
import org.splicesig.SignQueue;
import org.splicesig.SigningKey;
import org.splicesig.sim.Scenario;
import org.splicesig.sim.internal.cost.Costs;
import org.splicesig.sim.internal.cost.DigestKey;
import org.splicesig.splice.SigningMode;

/**
 * The observed server and its peers, in one mode.
 *
 * @param costs what work is expected to take
 * @param charges what a clock is moved on by; on the real one, only the times that the user gave
 * @param maxRoots the observed server's quota a second, if it has one
 * @param stopsAtOverload whether a queue is given no more once it is seen to be overloaded
 */
public record ServerSetup(
    SigningMode mode,
    Scenario scenario,
    Costs costs,
    Costs charges,
    @Nullable Double maxRoots,
    SigningKey ownKey,
    SigningKey peersKey,
    boolean stopsAtOverload) {
  /** Returns a setup for the virtual clock, with a digest for each key. */
  public static ServerSetup virtual(
      SigningMode mode, Scenario scenario, Costs costs, @Nullable Double maxRoots, boolean stops) {
    SigningKey key = DigestKey.of(costs.rootSignatureBytes());
    return new ServerSetup(mode, scenario, costs, costs, maxRoots, key, key, stops);
  }

  /** Returns the least time from one root signature to the next. */
  public long keyTurnNanos() {
    return keyTurnNanos(costs, maxRoots);
  }

  /** Returns the same for any key. */
  public static long keyTurnNanos(Costs costs, @Nullable Double maxRoots) {
    return Math.max(costs.signRoot(), maxRoots == null ? 0 : Math.round(1e9 / maxRoots));
  }

  /** Unless given, six signing times, within the paper's 5 ms for DSA and 60 ms for RSA. */
  public double batchMillis() {
    Double given = scenario.federation().batchMillis();
    return given != null ? given : Math.max(5, Math.min(60, Math.rint(6 * costs.signRoot() / 1e6)));
  }

  SignQueue.Builder signer(String origin, SigningKey key, ReplayClock clock) {
    return mode.builder(origin, key)
        .clock(clock::now)
        .checkRoots(false)
        .treeSize(scenario.tuning().treeSize());
  }
}
