package org.splicesig.sim.internal.trace;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A date and a time of day, in a {@link DateTimeFormatter} pattern that the user gave. */
record DatePattern(String option, DateTimeFormatter formatter) implements TimeFormat {
  static DatePattern of(String pattern) {
    try {
      DateTimeFormatter formatter =
          new DateTimeFormatterBuilder()
              .parseCaseInsensitive()
              .appendPattern(pattern)
              .parseDefaulting(ChronoField.ERA, 1)
              .toFormatter(Locale.US)
              .withResolverStyle(ResolverStyle.STRICT);
      // A pattern that cannot read what it writes lacks a part, such as the year or AM and PM.
      ZonedDateTime sample = ZonedDateTime.of(2016, 3, 1, 21, 30, 0, 0, ZoneOffset.UTC);
      formatter.parse(formatter.format(sample), LocalDateTime::from);
      return new DatePattern(pattern, formatter);
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new IllegalArgumentException(
          "--time-format is %s; choose s, ms, us, ns, days, ymd, dmy or mdy, or give a whole date and time such as 'dd/MM/yyyy HH:mm:ss'"
              .formatted(NumberCells.quote(pattern)),
          e);
    }
  }

  @Override
  public String description() {
    return "dates in the pattern " + NumberCells.quote(option);
  }

  @Override
  public @Nullable CellTime read(String cell, @Nullable BigDecimal number) {
    try {
      TemporalAccessor time = formatter.parseBest(cell, ZonedDateTime::from, LocalDateTime::from);
      return time instanceof ZonedDateTime zoned
          ? CellTime.of(zoned.toInstant(), CellTime.KNOWN_ZONE)
          : ZoneSuffixes.apply(null, LocalDateTime.from(time));
    } catch (DateTimeException | ArithmeticException notInThePattern) {
      return null;
    }
  }
}
