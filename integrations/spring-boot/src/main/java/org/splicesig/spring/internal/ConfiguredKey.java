package org.splicesig.spring.internal;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.splicesig.SigningException;
import org.splicesig.SigningKey;
import org.splicesig.federation.model.KeyLimits;
import org.splicesig.spring.internal.SplicesigProperties.KeyGroup;

/** The key that {@code splicesig.key} describes. */
public final class ConfiguredKey {
  private static final String FILE = "splicesig.key.file";

  private ConfiguredKey() {}

  /** Reads the key, and never makes one. */
  public static SigningKey read(KeyGroup key) {
    String file = key.file();
    String pem = key.pem();
    String secret = key.password();
    Supplier<char @Nullable []> password = () -> secret == null ? null : secret.toCharArray();
    if (pem != null) {
      if (file != null) {
        throw new PropertyException(FILE, "set either this or splicesig.key.pem, not both");
      }
      return PropertyException.get("splicesig.key.pem", () -> SigningKey.parse(pem, password));
    }
    if (file == null) {
      throw new PropertyException(
          FILE,
          "set it to a private key, such as 'splicesig keygen' makes, or define a SigningKey bean");
    }
    if (file.contains("PRIVATE KEY")) {
      // The error for a missing file would quote the key.
      throw new PropertyException(FILE, "it names a file; a key's text goes in splicesig.key.pem");
    }
    return PropertyException.get(FILE, () -> SigningKey.read(Path.of(file), password));
  }

  static KeyLimits limits(KeyGroup key) {
    double rate = requireNonNullElse(key.maxSignaturesPerSecond(), Double.POSITIVE_INFINITY);
    if (Double.isNaN(rate) || rate <= 0) {
      throw new PropertyException("splicesig.key.max-signatures-per-second", "it must be above 0");
    }
    requireWithin("splicesig.key.deadline", key.deadline(), Duration.ofMillis(1));
    requireWithin("splicesig.key.check-every", key.checkEvery(), Duration.ZERO);
    return new KeyLimits(rate, key.deadline(), key.checkEvery());
  }

  private static void requireWithin(String name, Duration time, Duration least) {
    if (time.compareTo(least) < 0 || time.toDays() > 365) {
      throw new PropertyException(name, "it must be from " + least.toMillis() + " ms to a year");
    }
  }

  static PropertyException cannotSign(SigningException cause) {
    return new PropertyException(
        "splicesig.key, or the SigningKey bean", cause.getMessage(), cause);
  }
}
