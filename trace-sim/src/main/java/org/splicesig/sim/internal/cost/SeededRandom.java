package org.splicesig.sim.internal.cost;

import java.security.SecureRandom;
import java.util.SplittableRandom;

/** Predictable on purpose, so that trees, salts and keys repeat. Nothing it makes leaves a run. */
public final class SeededRandom extends SecureRandom {
  private final transient SplittableRandom source;

  public SeededRandom(long seed) {
    source = new SplittableRandom(seed);
  }

  @Override
  public synchronized void nextBytes(byte[] bytes) {
    source.nextBytes(bytes);
  }
}
