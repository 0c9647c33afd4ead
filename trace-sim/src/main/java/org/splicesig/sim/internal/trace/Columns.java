package org.splicesig.sim.internal.trace;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the columns in a row of headers, by their usual names or by those that the user gave. */
final class Columns {
  private static final List<Column> BARE_ORDER =
      List.of(Column.TIME, Column.USER, Column.CONVERSATION, Column.BYTES);

  private final Map<Column, String> named = new EnumMap<>(Column.class);

  Columns(List<String> given) {
    checkArgument(given.size() <= BARE_ORDER.size(), "--columns names more than four columns");
    for (int i = 0; i < given.size(); i++) {
      String[] parts = given.get(i).split("=", 2);
      Column column = parts.length == 1 ? BARE_ORDER.get(i) : role(parts[0]);
      String header = parts[parts.length - 1];
      checkArgument(!isNamed(column.role), "--columns names the %s twice", column.role);
      checkArgument(
          named.values().stream().noneMatch(other -> same(header, other)),
          "--columns gives '%s' two meanings",
          header);
      // "time=time_ms" keeps the unit that the header states.
      named.put(
          column == Column.TIME
              ? Column.headed(header).filter(c -> c.role.equals("time")).orElse(column)
              : column,
          header);
    }
  }

  private static Column role(String name) {
    return Column.headed(name)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "--columns has '%s='; choose from time, time_s, time_ms, time_us, time_ns, user, conversation, bytes, text"
                        .formatted(name)));
  }

  private static boolean same(String header, String other) {
    return Column.fold(header).equals(Column.fold(other));
  }

  private boolean isNamed(String role) {
    return named.keySet().stream().anyMatch(column -> column.role.equals(role));
  }

  Optional<Column> meaning(String header) {
    return named.entrySet().stream()
        .filter(entry -> same(entry.getValue(), header))
        .map(Map.Entry::getKey)
        .findFirst()
        .or(() -> Column.headed(header).filter(column -> !isNamed(column.role)));
  }

  /** Returns what a header must have and {@code cells} lack, as the user would call it. */
  List<String> missingFrom(List<String> cells) {
    Map<String, String> wanted = new LinkedHashMap<>();
    List.of("time", "user").forEach(role -> wanted.put(role, role));
    named.forEach((column, header) -> wanted.put(column.role, "'" + header + "'"));
    cells.forEach(cell -> meaning(cell).ifPresent(column -> wanted.remove(column.role)));
    return List.copyOf(wanted.values());
  }
}
