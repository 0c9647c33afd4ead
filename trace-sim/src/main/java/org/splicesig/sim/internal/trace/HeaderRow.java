package org.splicesig.sim.internal.trace;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * The row that names the columns.
 *
 * @param line its number in the file, from 1
 * @param roles the place of the column that is read in each role, of those that the file has
 */
record HeaderRow(int line, char delimiter, List<String> cells, Map<Column, Integer> roles) {
  private static final int MAX_LINES_ABOVE = 100;

  static CSVFormat format(char delimiter) {
    return CSVFormat.RFC4180
        .builder()
        .setDelimiter(delimiter)
        .setIgnoreSurroundingSpaces(true)
        .get();
  }

  /**
   * Reads up to and with the first line that has the columns under some delimiter.
   *
   * @throws IllegalArgumentException if there is none, or it is ambiguous
   */
  static HeaderRow find(BufferedReader in, Columns columns) throws IOException {
    int fewestMissing = Integer.MAX_VALUE;
    String problem = "the file is empty";
    for (int line = 1; line <= MAX_LINES_ABOVE; line++) {
      String text = in.readLine();
      if (text == null) {
        break;
      }
      for (char delimiter : new char[] {',', ';', '\t'}) {
        List<String> cells = text.isBlank() ? List.of() : split(text, delimiter);
        List<String> missing = columns.missingFrom(cells);
        if (missing.isEmpty()) {
          return of(line, delimiter, cells, columns);
        }
        if (!cells.isEmpty() && missing.size() < fewestMissing) {
          fewestMissing = missing.size();
          problem =
              "line %d, %s, is no header: it lacks %s. Name the columns with --columns time=A,user=B,conversation=C"
                  .formatted(line, NumberCells.quote(text), String.join(" and ", missing));
        }
      }
    }
    throw new IllegalArgumentException(problem);
  }

  /** Returns no cells for a line that is not CSV, such as a title with a stray quote. */
  private static List<String> split(String line, char delimiter) throws IOException {
    try (CSVParser parser = CSVParser.parse(line, format(delimiter))) {
      return parser.stream().flatMap(CSVRecord::stream).toList();
    } catch (UncheckedIOException e) {
      return List.of();
    }
  }

  private static HeaderRow of(int line, char delimiter, List<String> cells, Columns columns) {
    record HeaderMatch(Column column, int place, int rank) {}
    List<HeaderMatch> candidates = new ArrayList<>();
    for (int place = 0; place < cells.size(); place++) {
      Column column = columns.meaning(cells.get(place)).orElse(null);
      if (column != null) {
        candidates.add(new HeaderMatch(column, place, column.rank(cells.get(place))));
      }
    }
    candidates.sort(Comparator.comparingInt(HeaderMatch::rank));

    Map<String, HeaderMatch> chosen = new HashMap<>();
    for (HeaderMatch each : candidates) {
      HeaderMatch best = chosen.putIfAbsent(each.column().role, each);
      // Two columns of text are no reason to refuse a file, which needs neither.
      if (best != null && best.rank() == each.rank() && each.column() != Column.TEXT) {
        throw new IllegalArgumentException(
            "line %d: both %s and %s could be the %s; choose with --columns"
                .formatted(
                    line,
                    NumberCells.quote(cells.get(best.place())),
                    NumberCells.quote(cells.get(each.place())),
                    each.column().role));
      }
    }
    return new HeaderRow(
        line,
        delimiter,
        cells,
        chosen.values().stream()
            .collect(Collectors.toMap(HeaderMatch::column, HeaderMatch::place)));
  }

  /** Returns -1 if the file has no such column. */
  int place(Column column) {
    return roles.getOrDefault(column, -1);
  }

  Column timeColumn() {
    return roles.keySet().stream().filter(each -> each.role.equals("time")).findAny().orElseThrow();
  }

  int time() {
    return place(timeColumn());
  }
}
