package org.splicesig.sim.internal.trace;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the times and sizes of one file. What is wrong or ambiguous throws {@link
 * IllegalArgumentException}.
 */
final class Cells {
  static final int MAX_BYTES = 16 << 20;

  private static final int MAX_NUMBER_CHARS = 40;
  private static final BigDecimal MAX_MICROS = BigDecimal.valueOf(Long.MAX_VALUE / 4);
  private static final Pattern DIGITS = Pattern.compile("\\d{1,14}");
  private static final Pattern DECIMAL = Pattern.compile("[+-]?\\d+([.,]\\d*)?([eE][+-]?\\d\\d?)?");
  private static final Pattern GROUPED =
      Pattern.compile("[+-]?[1-9]\\d{0,2}([.,' \u00a0\u202f])\\d{3}(\\1\\d{3})*");
  private static final Pattern GROUP_MARKS = Pattern.compile("[^\\d-]");
  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d.*|\\d{8}[Tt].*");
  private static final DateTimeFormatter ISO_8601 =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendValue(ChronoField.YEAR, 4)
          .appendPattern("[-]MM[-]dd['T'][ ]HH[:]mm[[:]ss")
          .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
          .appendPattern("][ ][XXX][X]")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private static final String NUMBER = "a number";

  private final Header header;

  /** How the first time was written. Times of two kinds cannot be put in order. */
  private @Nullable String kind;

  Cells(Header header) {
    this.header = header;
  }

  static String quote(String text) {
    return "'" + (text.length() > 60 ? text.substring(0, 60) + "..." : text) + "'";
  }

  boolean timesAreNumbers() {
    return NUMBER.equals(kind);
  }

  long micros(String cell) {
    if (DATE.matcher(cell).matches()) {
      return date(cell);
    }
    BigDecimal number = number(cell, "time", /* whole= */ false);
    BigDecimal micros = number.movePointRight(header.timeColumn() == Column.SECONDS ? 6 : 3);
    refuseIf(micros.abs().compareTo(MAX_MICROS) > 0, "time", cell, "is too large for its unit");
    expect(NUMBER, cell);
    return micros.longValue();
  }

  private long date(String cell) {
    TemporalAccessor parsed;
    try {
      parsed =
          ISO_8601.parseBest(cell.replace(',', '.'), OffsetDateTime::from, LocalDateTime::from);
    } catch (DateTimeException e) {
      throw refusal("time", cell, "is not a date and time such as 2016-03-01T09:30:00.250Z");
    }
    expect(parsed instanceof OffsetDateTime ? "a date with a zone" : "a date with no zone", cell);
    Instant instant =
        parsed instanceof LocalDateTime local
            ? local.toInstant(ZoneOffset.UTC)
            : Instant.from(parsed);
    return instant.toEpochMilli() * 1000 + instant.get(ChronoField.MICRO_OF_SECOND) % 1000;
  }

  private void expect(String found, String cell) {
    if (kind != null && !kind.equals(found)) {
      throw refusal("time", cell, "is " + found + ", but the first was " + kind);
    }
    kind = found;
  }

  int bytes(String cell) {
    double bytes = number(cell, "size", /* whole= */ true).doubleValue();
    refuseIf(bytes < 0 || bytes != Math.rint(bytes), "size", cell, "is not a count of bytes");
    refuseIf(bytes > MAX_BYTES, "size", cell, "is above the limit of 16 MiB");
    return (int) bytes;
  }

  private BigDecimal number(String cell, String what, boolean whole) {
    if (DIGITS.matcher(cell).matches()) {
      return BigDecimal.valueOf(Long.parseLong(cell));
    }
    boolean isShort = cell.length() <= MAX_NUMBER_CHARS;
    boolean decimal = isShort && DECIMAL.matcher(cell).matches();
    boolean grouped = isShort && GROUPED.matcher(cell).matches();
    refuseIf(
        !decimal && !grouped,
        what,
        cell,
        whole ? "is not a number" : "is neither milliseconds nor ISO 8601");
    if (decimal && grouped) {
      // Where commas part the cells, a point is decimal and a quoted comma groups thousands.
      refuseIf(
          header.delimiter() != ',' && !(whole && cell.contains(",")),
          what,
          cell,
          "could have a decimal or a thousands mark; write it without the mark");
      grouped = cell.contains(",");
    }
    if (grouped) {
      return new BigDecimal(GROUP_MARKS.matcher(cell).replaceAll(""));
    }
    BigDecimal number = new BigDecimal(cell.replace(',', '.'));
    refuseIf(
        !whole && number.scale() < 0 && number.precision() > 1,
        what,
        cell,
        "may have been rounded by a spreadsheet; save it with all its digits");
    return number;
  }

  private static void refuseIf(boolean wrong, String what, String cell, String why) {
    if (wrong) {
      throw refusal(what, cell, why);
    }
  }

  private static IllegalArgumentException refusal(String what, String cell, String why) {
    return new IllegalArgumentException("the " + what + " " + quote(cell) + " " + why);
  }
}
