package org.splicesig.sim.internal.trace;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A time that is a count of some unit, from any start. */
enum CountUnit implements TimeFormat {
  SECONDS("s", "1e6"),
  MILLISECONDS("ms", "1e3"),
  MICROSECONDS("us", "1"),
  NANOSECONDS("ns", "1e-3"),
  /** As a spreadsheet keeps a date. */
  DAYS("days", "86400e6");

  /** 500 years. A larger count is in another unit, or is a date without separators. */
  private static final double MAX_MICROS = 500 * 365 * 86_400e6;

  private final String option;
  private final BigDecimal micros;

  CountUnit(String option, String micros) {
    this.option = option;
    this.micros = new BigDecimal(micros);
  }

  @Override
  public String option() {
    return option;
  }

  @Override
  public String description() {
    return name().toLowerCase(Locale.ROOT);
  }

  @Override
  public @Nullable CellTime read(String cell, @Nullable BigDecimal number) {
    BigDecimal exact = number == null ? null : number.multiply(micros);
    if (exact == null || Math.abs(exact.doubleValue()) > MAX_MICROS) {
      return null;
    }
    // A fraction of a day is seldom exact, and spreadsheets keep no more than milliseconds.
    BigDecimal rounded = exact.setScale(this == DAYS ? -3 : 0, RoundingMode.HALF_UP);
    return new CellTime(rounded.longValue(), CellTime.NO_ZONE);
  }
}
