package org.splicesig.sim.internal.trace;

import com.google.common.base.Strings;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the numbers in one file's cells. What is wrong or ambiguous throws {@link
 * IllegalArgumentException}.
 *
 * @param delimiter what parts the file's cells, which tells what a comma in a number means
 */
record NumberCells(char delimiter) {
  static final int MAX_BYTES = 16 << 20;
  private static final int MAX_NUMBER_CHARS = 40;
  private static final Pattern DIGITS = Pattern.compile("\\d{1,18}");
  private static final Pattern DECIMAL = Pattern.compile("[+-]?\\d+([.,]\\d*)?([eE][+-]?\\d\\d?)?");
  private static final Pattern GROUPED =
      Pattern.compile(
          "[+-]?[1-9]\\d{0,2}([.,' \u00a0\u202f])\\d{3}(?:\\1\\d{3})*(?:(?!\\1)[.,](\\d+))?");
  private static final Pattern GROUP_MARKS = Pattern.compile("[^\\d-]");

  static String quote(String text) {
    return "'" + (text.length() > 60 ? text.substring(0, 60) + "..." : text) + "'";
  }

  /** Returns null if the time is not written as a number. */
  @Nullable BigDecimal time(String cell) {
    BigDecimal number = number(cell, "time", /* whole= */ false);
    // A spreadsheet shortens to 1.45682E+12. BigQuery writes 1.4568246E9, which is exact.
    refuseIf(
        number != null && number.scale() < 0 && number.precision() > 1 && cell.indexOf('+') > 0,
        "time",
        cell,
        "may have been rounded by a spreadsheet; save it with all its digits");
    return number;
  }

  int bytes(String cell) {
    BigDecimal number = number(cell, "size", /* whole= */ true);
    double bytes = number == null ? Double.NaN : number.doubleValue();
    refuseIf(bytes < 0 || bytes != Math.rint(bytes), "size", cell, "is not a count of bytes");
    refuseIf(bytes > MAX_BYTES, "size", cell, "is above the limit of 16 MiB");
    return (int) bytes;
  }

  private @Nullable BigDecimal number(String cell, String what, boolean whole) {
    if (DIGITS.matcher(cell).matches()) {
      return BigDecimal.valueOf(Long.parseLong(cell));
    }
    if (cell.length() > MAX_NUMBER_CHARS) {
      return null;
    }
    boolean decimal = DECIMAL.matcher(cell).matches();
    Matcher groups = GROUPED.matcher(cell);
    boolean grouped = groups.matches();
    if (decimal && grouped) {
      // Where commas part the cells, a point is decimal and a quoted comma groups thousands.
      refuseIf(
          delimiter != ',' && !(whole && cell.contains(",")),
          what,
          cell,
          "could have a decimal or a thousands mark; write it without the mark");
      grouped = cell.contains(",");
    }
    if (grouped) {
      int decimals = Strings.nullToEmpty(groups.group(2)).length();
      return new BigDecimal(GROUP_MARKS.matcher(cell).replaceAll("")).movePointLeft(decimals);
    }
    return decimal ? new BigDecimal(cell.replace(',', '.')) : null;
  }

  static void refuseIf(boolean wrong, String what, String cell, String why) {
    if (wrong) {
      throw new IllegalArgumentException("the " + what + " " + quote(cell) + " " + why);
    }
  }
}
