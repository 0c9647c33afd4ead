package org.splicesig.sim.internal.cost;

import java.security.SecureRandom;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;
import org.splicesig.schemes.ResearchKeys;

/** Makes the keys that really sign, of standard algorithms and research schemes alike. */
public final class RealKeys {
  private RealKeys() {}

  /** Returns a name that differs when {@link #generate(String)} would use another provider. */
  static String withProvider(String algorithm) {
    return ResearchKeys.lookUp(algorithm).isPresent()
        ? algorithm
        : algorithm
            + "-"
            + SigningKey.generate(Algorithm.ED25519).provider().replaceAll("\\W.*", "");
  }

  /** Returns a key as the servers would have it, on the native provider where that loads. */
  public static SigningKey generate(String algorithm) {
    return ResearchKeys.lookUp(algorithm).isPresent()
        ? ResearchKeys.generate(algorithm)
        : SigningKey.generate(Algorithm.parse(algorithm));
  }

  /** Returns a key that {@code random} repeats, which is never on the native provider. */
  public static SigningKey generate(String algorithm, SecureRandom random) {
    return ResearchKeys.lookUp(algorithm).isPresent()
        ? ResearchKeys.generate(algorithm, random)
        : SigningKey.generate(Algorithm.parse(algorithm), random);
  }
}
