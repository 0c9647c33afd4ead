package org.splicesig.sim.internal.trace;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A date with its parts in some order, which a time of day and a zone may follow. */
enum DateOrder implements TimeFormat {
  YMD(
      "dates with the year first",
      "(?<y>\\d{4}|\\d\\d(?=-))[-/.](?<m>\\d\\d?)[-/.](?<d>\\d\\d?)" + DateOrder.TIME,
      // With no separators, only a recent year tells it from a count.
      "(?<y>199\\d|20\\d\\d)(?<m>\\d\\d)(?<d>\\d\\d)(?:[T_ -]?(?<h>\\d\\d)(?::?(?<min>\\d\\d)"
          + "(?::?(?<s>\\d\\d)(?:(?:[.,]|(?=\\d{3}))(?<f>\\d{1,9}))?)?)?"
          + DateOrder.AFTER_TIME
          + ")?"),
  DMY(
      "dates with the day first",
      "(?<d>\\d\\d?)[-/. ](?<m>\\d\\d?|[A-Z]{3,9})[-/. ](?<y>\\d{4}|\\d\\d)" + DateOrder.TIME),
  MDY(
      "dates with the month first",
      "(?<m>\\d\\d?|[A-Z]{3,9})[-/ ](?<d>\\d\\d?)(?:[-/ ]|, )(?<y>\\d{4}|\\d\\d)" + DateOrder.TIME);

  private static final String WEEKDAY = "(?:(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*,? )?";
  private static final String AFTER_TIME = " ?(?<half>[AP]M\\b)? ?(?<zone>[A-Z+\\[-].*)?";
  private static final String TIME =
      "(?:[T_, ]+(?:at )?(?<h>\\d\\d?)[:.]?(?<min>\\d\\d)"
          + "(?:[:.]?(?<s>\\d\\d)(?:[.,](?<f>\\d{1,12}))?)?"
          + AFTER_TIME
          + ")?";

  private final String description;
  private final ImmutableList<Pattern> spellings;

  DateOrder(String description, String... spellings) {
    this.description = description;
    this.spellings =
        Arrays.stream(spellings)
            .map(regex -> Pattern.compile(WEEKDAY + regex, Pattern.CASE_INSENSITIVE))
            .collect(ImmutableList.toImmutableList());
  }

  @Override
  public String option() {
    return name().toLowerCase(Locale.ROOT);
  }

  @Override
  public String description() {
    return description;
  }

  @Override
  public @Nullable CellTime read(String cell, @Nullable BigDecimal number) {
    for (Pattern spelling : spellings) {
      Matcher parts = spelling.matcher(cell);
      if (parts.matches()) {
        try {
          return ZoneSuffixes.apply(parts.group("zone"), date(parts).atTime(time(parts)));
        } catch (DateTimeException noSuchDate) {
          return null;
        }
      }
    }
    return null;
  }

  private static LocalDate date(Matcher parts) {
    int year = number(parts, "y");
    int century = year >= 100 ? 0 : year >= 70 ? 1900 : 2000;
    return LocalDate.of(century + year, month(parts.group("m")), number(parts, "d"));
  }

  private static Month month(String text) {
    if (Character.isDigit(text.charAt(0))) {
      return Month.of(Integer.parseInt(text));
    }
    return Arrays.stream(Month.values())
        .filter(month -> month.name().regionMatches(true, 0, text, 0, text.length()))
        .findFirst()
        .orElseThrow(() -> new DateTimeException(text));
  }

  private static LocalTime time(Matcher parts) {
    int hour = number(parts, "h");
    String half = parts.group("half");
    if (half != null && hour <= 12) {
      hour = hour % 12 + (half.equalsIgnoreCase("PM") ? 12 : 0);
    }
    String nanos = Strings.padEnd(Strings.nullToEmpty(parts.group("f")), 9, '0');
    return LocalTime.of(
        hour, number(parts, "min"), number(parts, "s"), Integer.parseInt(nanos, 0, 9, 10));
  }

  private static int number(Matcher parts, String group) {
    return Integer.parseInt(requireNonNullElse(parts.group(group), "0"));
  }
}
