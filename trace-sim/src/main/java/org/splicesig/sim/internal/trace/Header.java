package org.splicesig.sim.internal.trace;

import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * The row that names the columns.
 *
 * @param line its number in the file, from 1
 * @param bytes the place of that column, or -1 if there is none
 */
record Header(
    int line,
    char delimiter,
    List<String> cells,
    Column timeColumn,
    int time,
    int user,
    int conversation,
    int bytes) {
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
  static Header find(BufferedReader in, Columns columns) throws IOException {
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
                  .formatted(line, Cells.quote(text), String.join(" and ", missing));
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

  private static Header of(int line, char delimiter, List<String> cells, Columns columns) {
    Map<String, Integer> places = new HashMap<>();
    for (int i = 0; i < cells.size(); i++) {
      Column column = columns.meaning(cells.get(i)).orElse(null);
      Integer earlier = column == null ? null : places.put(column.role, i);
      if (column != null && earlier != null) {
        throw new IllegalArgumentException(
            "line %d: both %s and %s could be the %s; choose with --columns"
                .formatted(
                    line, Cells.quote(cells.get(earlier)), Cells.quote(cells.get(i)), column.role));
      }
    }
    int time = requireNonNull(places.get("time"));
    return new Header(
        line,
        delimiter,
        cells,
        columns.meaning(cells.get(time)).orElseThrow(),
        time,
        requireNonNull(places.get("user")),
        requireNonNull(places.get("conversation")),
        places.getOrDefault("bytes", -1));
  }
}
