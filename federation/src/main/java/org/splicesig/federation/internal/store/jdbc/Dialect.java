package org.splicesig.federation.internal.store.jdbc;

import com.google.common.primitives.ImmutableIntArray;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The tables' statements are standard SQL with three things of SQLite's: its hints to the planner,
 * numbered parameters, and {@code x''} for no bytes. This spells them for each database.
 */
enum Dialect {
  SQLITE,
  POSTGRES;

  private static final Pattern HINTS =
      Pattern.compile("INDEXED BY \\w+|NOT INDEXED|CROSS (?=JOIN)|(?<=[ (])\\+(?=[a-z])");
  private static final Pattern PARAMETER = Pattern.compile("\\?([0-9]*)");

  /** The code has a few hundred statements, and none has a value in its text. */
  private static final Map<String, Spelling> FOR_POSTGRES = new ConcurrentHashMap<>();

  /**
   * A statement as the driver takes it.
   *
   * @param order which argument goes in each place; null if they go in as they are
   */
  record Spelling(String text, @Nullable ImmutableIntArray order) {}

  Spelling spell(String statement) {

    return this == SQLITE
        ? new Spelling(statement, null)
        : FOR_POSTGRES.computeIfAbsent(statement, Dialect::forPostgres);
  }

  private static Spelling forPostgres(String statement) {
    String plain = HINTS.matcher(statement).replaceAll("").replace("x''", "''::bytea");
    ImmutableIntArray.Builder order = ImmutableIntArray.builder();
    int highest = 0;
    for (Matcher each = PARAMETER.matcher(plain); each.find(); ) {
      int number = each.group(1).isEmpty() ? highest + 1 : Integer.parseInt(each.group(1));
      highest = Math.max(highest, number);
      order.add(number - 1);
    }
    return new Spelling(PARAMETER.matcher(plain).replaceAll("?"), order.build());
  }
}
