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
 *
 * <p>PostgreSQL takes no hints, and may plan a statement while a table is empty and keep the plan.
 * So the wrong index is put out of its reach: a {@code +} hides a column from every index, and
 * {@code (SELECT 0)} hides a value from a partial one.
 */
enum Dialect {
  SQLITE,
  POSTGRES;

  private static final Pattern HINTS = Pattern.compile("INDEXED BY \\w+|CROSS (?=JOIN)");

  /** The columns of bytes that have a {@code +}, which only numbers take there. */
  private static final Pattern HIDDEN_BYTES = Pattern.compile("\\+(name|conversation)\\b");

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
    String plain =
        HIDDEN_BYTES
            .matcher(HINTS.matcher(statement).replaceAll(""))
            .replaceAll("($1 || x'')")
            .replace("x''", "''::bytea");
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
