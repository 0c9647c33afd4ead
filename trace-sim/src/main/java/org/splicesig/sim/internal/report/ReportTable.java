package org.splicesig.sim.internal.report;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Cells of plain text.
 *
 * @param labels how many columns on the left hold words; the rest are aligned as numbers
 */
record ReportTable(
    String title, int labels, List<String> headers, List<List<String>> rows, List<String> notes) {
  /** Builds a table with a column for each item, a row at a time. */
  static final class Across<T> {
    private final List<T> items;
    private final List<List<String>> rows = new ArrayList<>();

    Across(List<T> items, Function<T, String> header) {
      this.items = items;
      row("", header);
    }

    Across<T> row(String label, Function<T, String> cell) {
      rows.add(Stream.concat(Stream.of(label), items.stream().map(cell)).toList());
      return this;
    }

    ReportTable titled(String title, String... notes) {
      return new ReportTable(title, 1, rows.get(0), rows.subList(1, rows.size()), List.of(notes));
    }
  }
}
