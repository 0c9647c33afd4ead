package org.splicesig.sim;

import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Checks of options, whose messages name the option as the command line does. */
public final class Ranges {
  private static final double DAY_MS = Duration.ofDays(1).toMillis();

  private Ranges() {}

  /** Throws {@link IllegalArgumentException} unless the value is within the two bounds. */
  public static void check(String name, double value, double least, double most) {
    if (!(value >= least && value <= most)) {
      throw new IllegalArgumentException(
          "--%s is %s; it must be from %s to %s"
              .formatted(name, plain(value), plain(least), plain(most)));
    }
  }

  static void checkIfSet(String name, @Nullable Double value, double least, double most) {
    if (value != null) {
      check(name, value, least, most);
    }
  }

  static void checkMillis(String name, @Nullable Double value) {
    checkIfSet(name, value, 0, DAY_MS);
  }

  private static String plain(double value) {
    return Double.isFinite(value)
        ? BigDecimal.valueOf(value).stripTrailingZeros().toPlainString()
        : String.valueOf(value);
  }
}
