package org.splicesig.schemes.internal.catalog;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.splicesig.schemes.internal.baseline.ElGamal;
import org.splicesig.schemes.internal.baseline.Rabin;
import org.splicesig.schemes.internal.ffs.EffsScheme;
import org.splicesig.schemes.internal.ffs.FfsScheme;
import org.splicesig.schemes.internal.key.Scheme;
import org.splicesig.schemes.internal.progressive.ecdsa.Curve;
import org.splicesig.schemes.internal.progressive.ecdsa.ExpandedEcdsa;
import org.splicesig.schemes.internal.progressive.gpv.Gpv;
import org.splicesig.schemes.internal.progressive.rsa.ProgressiveRsa;
import org.splicesig.schemes.internal.progressive.wave.Wave;
import org.splicesig.schemes.internal.scra.ScraScheme;

/** The research schemes that have a name on the command line and in key files. */
public final class SchemeCatalog {
  /** Every use of any scheme builds them all, so a scheme's constructor must cost nothing. */
  private static final Scheme[] ALL = {
    new Rabin(2048),
    new ElGamal(),
    new FfsScheme(2048, 128, 1),
    new EffsScheme(2048, 128, 1),
    new EffsScheme(2048, 64, 2),
    new EffsScheme(2048, 32, 4),
    new ScraScheme(3072, 8),
    new ScraScheme(2048, 4),
    new ProgressiveRsa(2048),
    new ProgressiveRsa(3072),
    new ProgressiveRsa(4096),
    ExpandedEcdsa.fast(Curve.SECP256K1),
    ExpandedEcdsa.progressive(Curve.SECP256K1),
    ExpandedEcdsa.fast(Curve.P256),
    ExpandedEcdsa.progressive(Curve.P256),
    Gpv.rows256(),
    Gpv.rows512(),
    Wave.level96(),
    Wave.level128(),
  };

  private SchemeCatalog() {}

  public static List<String> names() {
    return Arrays.stream(ALL).map(Scheme::name).toList();
  }

  /** Finds a scheme as {@code Algorithm.parse} would: in any case, and with _ for -. */
  public static Optional<Scheme> find(String name) {
    String spelling = Ascii.toLowerCase(name.strip()).replace('_', '-');
    return Arrays.stream(ALL).filter(scheme -> scheme.name().equals(spelling)).findFirst();
  }

  /** Returns what {@link #find} does, or throws {@link IllegalArgumentException}. */
  public static Scheme named(String name) {
    return find(name)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "unknown research scheme '%s'; choose from %s"
                        .formatted(quotable(name), String.join(", ", names()))));
  }

  /** The name may come from a stranger's key file, and the error may go to a log. */
  private static String quotable(String name) {
    return CharMatcher.inRange(' ', '~').negate().replaceFrom(Ascii.truncate(name, 64, "..."), '?');
  }
}
