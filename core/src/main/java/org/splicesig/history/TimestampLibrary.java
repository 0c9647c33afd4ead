package org.splicesig.history;

import java.util.List;
import org.bouncycastle.cms.DefaultCMSSignatureAlgorithmNameGenerator;
import org.bouncycastle.operator.DefaultSignatureAlgorithmIdentifierFinder;
import org.splicesig.spi.LeastVersion;

/**
 * Checks for bcpkix, which timestamps alone need, so that the core does not bring it. The classes
 * that use it catch {@link Exception}: one that named an exception of bcpkix could not be linked
 * without it, and so would never get as far as this check.
 */
final class TimestampLibrary {
  // These fill tables from bcprov and bcutil, and so fail if those are of an older version.
  private static final boolean WORKS =
      LeastVersion.has(
          () ->
              List.of(
                  new DefaultCMSSignatureAlgorithmNameGenerator(),
                  new DefaultSignatureAlgorithmIdentifierFinder()));

  private TimestampLibrary() {}

  static void require() {
    if (!WORKS) {
      throw new LinkageError(
          "splicesig's timestamps need BouncyCastle's bcpkix-jdk18on and bcutil-jdk18on, in the"
              + " same version as bcprov-jdk18on");
    }
  }
}
