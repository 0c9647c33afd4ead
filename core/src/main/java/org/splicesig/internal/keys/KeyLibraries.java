package org.splicesig.internal.keys;

import com.google.common.util.concurrent.MoreExecutors;
import org.bouncycastle.crypto.digests.Prehash;
import org.bouncycastle.crypto.params.MLDSAParameters;
import org.splicesig.spi.LeastVersion;

/**
 * Checks the libraries that the core stands on. Nothing is signed or verified without a key, so
 * each way to get one calls {@link #require} first, before Java links a class that uses them.
 */
public final class KeyLibraries {
  /** These algorithms moved to other packages in 1.84, and the old ones are gone in 1.87. */
  private static final boolean HAS_POST_QUANTUM =
      !hasFips() && LeastVersion.has(() -> MLDSAParameters.class);

  private static final String FIPS = "org/bouncycastle/crypto/fips/FipsStatus.class";

  private static volatile boolean sound;

  private KeyLibraries() {}

  /** Throws a {@link LinkageError} that says what the program must change, if anything. */
  public static void require() {
    if (sound) {
      return;
    }
    if (hasFips()) {
      throw new LinkageError(
          "splicesig needs BouncyCastle's bcprov, which cannot share a class loader with bc-fips;"
              + " docs/versions.md shows how to have both");
    }
    // Before 1.78, a crafted Ed25519 signature is checked for ever (CVE-2024-30172).
    LeastVersion.require("BouncyCastle's bcprov-jdk18on", "1.78", () -> Prehash.class);
    LeastVersion.require("Guava", "23.3", () -> MoreExecutors.newSequentialExecutor(Runnable::run));
    sound = true;
  }

  private static boolean hasFips() {
    return KeyLibraries.class.getClassLoader().getResource(FIPS) != null;
  }

  /** Refuses just the key, and throws no error: a peer may have sent it. */
  static void requirePostQuantum() {
    if (!HAS_POST_QUANTUM) {
      throw tooOld("an ML-DSA or SLH-DSA key", "1.84");
    }
  }

  static BadKeyException tooOld(String key, String version) {
    return new BadKeyException(
        "%s needs BouncyCastle's bcprov-jdk18on %s or later, and this program has an older one"
            .formatted(key, version));
  }
}
