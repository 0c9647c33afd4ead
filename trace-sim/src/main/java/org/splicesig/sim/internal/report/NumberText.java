package org.splicesig.sim.internal.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.splicesig.sim.internal.run.Latency;

/** Writes numbers for people, the same in every locale. */
final class NumberText {
  static final String NONE = "-";

  private static final MathContext THREE_DIGITS = new MathContext(3);

  private NumberText() {}

  static String count(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  /** Returns three significant digits. */
  static String about(double number) {
    BigDecimal rounded = BigDecimal.valueOf(number).round(THREE_DIGITS);
    return Math.abs(number) >= 100
        ? count(rounded.longValue())
        : rounded.stripTrailingZeros().toPlainString();
  }

  /** Returns a number that the user gave, with all its digits. */
  static String exact(double number) {
    return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }

  static String aboutOrNone(@Nullable Double number) {
    return number == null ? NONE : about(number);
  }

  static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }

  static String ratio(double ours, double theirs) {
    return String.format(Locale.ROOT, "%.2f", ours / theirs);
  }

  static String span(double seconds) {
    SpanUnit unit = SpanUnit.suiting(seconds);
    return about(seconds / unit.seconds) + " " + unit.label;
  }

  static String tick(double millis) {
    return millis < 1000 ? about(millis) + " ms" : span(millis / 1000);
  }

  static String bytes(double bytes) {
    List<String> units = List.of("B", "kB", "MB", "GB", "TB");
    int unit = (int) Math.max(0, Math.min(units.size() - 1, Math.log10(bytes) / 3));
    return about(bytes / Math.pow(1000, unit)) + " " + units.get(unit);
  }

  static String latency(Latency latency) {
    return latency.count() == 0
        ? NONE
        : about(latency.mean()) + " / " + about(latency.p50()) + " / " + about(latency.p99());
  }

  /** A unit of time. */
  enum SpanUnit {
    SECONDS("s", 1),
    MINUTES("min", 60),
    HOURS("h", 3600),
    DAYS("days", 86_400);

    final String label;
    final double seconds;

    SpanUnit(String label, double seconds) {
      this.label = label;
      this.seconds = seconds;
    }

    /** Returns the largest unit of which the time has at least two. */
    static SpanUnit suiting(double seconds) {
      return Arrays.stream(values())
          .filter(unit -> seconds >= 2 * unit.seconds)
          .reduce(SECONDS, (smaller, larger) -> larger);
    }
  }
}
