package org.splicesig.sim.internal.trace;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One way to write a time. */
interface TimeFormat {
  /**
   * What a cell says.
   *
   * @param zone says how much is known of its zone; times that differ in this cannot be compared
   */
  record CellTime(long micros, String zone) {
    static final String NO_ZONE = "no zone";
    static final String KNOWN_ZONE = "a known zone";

    static CellTime of(Instant instant, String zone) {
      long second = Math.multiplyExact(instant.getEpochSecond(), 1_000_000);
      return new CellTime(second + instant.get(ChronoField.MICRO_OF_SECOND), zone);
    }
  }

  /** Returns the word that chooses it with {@code --time-format}. */
  String option();

  /** Returns a phrase that can follow "read as". */
  String description();

  /**
   * Returns null if the cell is not in this format.
   *
   * @param number the cell's value, if it is a number
   */
  @Nullable CellTime read(String cell, @Nullable BigDecimal number);

  /** Returns the format that a value of {@code --time-format} names. */
  static TimeFormat named(String option) {
    String word = option.strip().toLowerCase(Locale.ROOT);
    for (TimeFormat[] formats : new TimeFormat[][] {CountUnit.values(), DateOrder.values()}) {
      for (TimeFormat format : formats) {
        if (format.option().equals(word) || format.description().equals(word)) {
          return format;
        }
      }
    }
    return DatePattern.of(option);
  }
}
