package org.splicesig.sim;

import org.jspecify.annotations.Nullable;
import org.splicesig.Algorithm;
import org.splicesig.schemes.ResearchKeys;

/**
 * The key that every server signs with.
 *
 * @param algorithm the name of a standard algorithm or of a research scheme
 * @param signMillis the time of a root signature, if not that of {@code costs}
 * @param verifyMillis the time of a root check, if not that of {@code costs}
 * @param maxRoots the observed server's quota of root signatures a second, if it has one
 */
public record KeySpec(
    String algorithm,
    CostSource costs,
    @Nullable Double signMillis,
    @Nullable Double verifyMillis,
    @Nullable Double maxRoots,
    RootSource roots) {
  /** Where the virtual clock's costs come from. */
  public enum CostSource {
    /** Measured on this machine once, and kept, so that runs repeat. */
    MACHINE,
    /** Measured on this machine now, and kept in place of what was. */
    REMEASURE,
    /** The paper's, which exist for RSA and DSA. */
    PAPER
  }

  /** What makes and checks root signatures on the virtual clock. Times do not depend on it. */
  public enum RootSource {
    /** The real key where that takes a few seconds at most. */
    AUTO,
    /** The real key. */
    REAL,
    /** A hash of the checkpoint, as long as a real signature. */
    DIGEST
  }

  public KeySpec {
    String given = algorithm;
    algorithm = ResearchKeys.lookUp(given).orElseGet(() -> Algorithm.parse(given).toString());
    Ranges.checkIfSet("sign-ms", signMillis, 0, 600_000);
    Ranges.checkIfSet("verify-ms", verifyMillis, 0, 600_000);
    Ranges.checkIfSet("max-roots", maxRoots, 0.001, 1e9);
  }
}
