package org.splicesig.sim.internal.trace;

import com.google.common.base.Splitter;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.splicesig.sim.internal.trace.TimeFormat.CellTime;

/** Reads the zone at the end of a time. */
final class ZoneSuffixes {
  /** A zone's name may follow its offset, as in {@code +0100 CET}, and adds nothing. */
  private static final Pattern OFFSET =
      Pattern.compile("(?:UTC|GMT)? ?([+-])(\\d\\d?)(?::?(\\d\\d))?(?:[ \\[].*)?|Z\\[.*");

  private static final Pattern ABBREVIATION = Pattern.compile("[A-Z]{1,5}");

  /**
   * Hours ahead of UTC, for the names that one file can hold together: summer and winter time. Only
   * differences between times matter, so any other name will do if every row has it.
   */
  private static final Map<String, String> HOURS =
      Splitter.on(' ')
          .withKeyValueSeparator('=')
          .split(
              "Z=0 UTC=0 GMT=0 BST=1 WET=0 WEST=1 CET=1 CEST=2 EET=2 EEST=3 AEST=10 AEDT=11 NZST=12"
                  + " NZDT=13 AST=-4 ADT=-3 EST=-5 EDT=-4 CST=-6 CDT=-5 MST=-7 MDT=-6 PST=-8 PDT=-7"
                  + " AKST=-9 AKDT=-8");

  private ZoneSuffixes() {}

  /**
   * Returns a local time in the zone that {@code suffix} names, or in UTC if there is none.
   *
   * @throws DateTimeException if the suffix is no zone
   */
  static CellTime apply(@Nullable String suffix, LocalDateTime local) {
    if (suffix == null) {
      return in(ZoneOffset.UTC, local, CellTime.NO_ZONE);
    }
    String name = suffix.toUpperCase(Locale.ROOT);
    if (ABBREVIATION.matcher(name).matches() && !HOURS.containsKey(name)) {
      return in(ZoneOffset.UTC, local, "the zone " + name + ", whose offset is not known");
    }
    return in(zone(suffix, name), local, CellTime.KNOWN_ZONE);
  }

  private static ZoneId zone(String suffix, String name) {
    String hours = HOURS.get(name);
    if (hours != null) {
      return ZoneOffset.ofHours(Integer.parseInt(hours));
    }
    Matcher offset = OFFSET.matcher(name);
    if (!offset.matches()) {
      return ZoneId.of(suffix.replace("[", "").replace("]", ""));
    }
    String sign = offset.group(1);
    String minutes = offset.group(3);
    return sign == null
        ? ZoneOffset.UTC
        : ZoneOffset.ofHoursMinutes(
            Integer.parseInt(sign + offset.group(2)),
            minutes == null ? 0 : Integer.parseInt(sign + minutes));
  }

  private static CellTime in(ZoneId zone, LocalDateTime local, String known) {
    return CellTime.of(local.atZone(zone).toInstant(), known);
  }
}
