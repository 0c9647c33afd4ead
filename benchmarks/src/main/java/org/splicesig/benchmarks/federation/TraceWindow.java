package org.splicesig.benchmarks.federation;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/**
 * The rows of a trace that are played in a set time.
 *
 * @param rows of CSV that start with the time in milliseconds, in its order
 * @param speed how many times faster than they were recorded
 */
record TraceWindow(String header, List<String> rows, double speed) {
  /** Reads a gzipped trace whose first column is {@code time_ms}. */
  static TraceWindow read(Path trace) throws IOException {
    try (InputStream in = new GZIPInputStream(Files.newInputStream(trace))) {
      List<String> lines = new String(in.readAllBytes(), US_ASCII).lines().toList();
      if (lines.size() < 3 || !lines.get(0).startsWith("time_ms,")) {
        throw new IOException(trace + " needs two rows, under a header that starts with time_ms");
      }
      return new TraceWindow(
          lines.get(0),
          lines.stream().skip(1).sorted(Comparator.comparingLong(TraceWindow::millis)).toList(),
          1);
    }
  }

  /** Returns the first stretch of this length that has the most rows. */
  TraceWindow busiest(int seconds) {
    List<String> most = List.of();
    for (int from = 0, to = 0; from < rows.size(); from++) {
      while (to < rows.size() && millis(rows.get(to)) - millis(rows.get(from)) < 1000L * seconds) {
        to++;
      }
      most = to - from > most.size() ? rows.subList(from, to) : most;
    }
    return new TraceWindow(header, most, 1);
  }

  /** Returns all the rows, at the speed that plays them in this time. */
  TraceWindow squeezedInto(int seconds) {
    long span = millis(rows.get(rows.size() - 1)) - millis(rows.get(0));
    return new TraceWindow(header, rows, span / 1e3 / seconds);
  }

  void write(Path file) throws IOException {
    Files.write(file, Stream.concat(Stream.of(header), rows.stream()).toList());
  }

  private static long millis(String row) {
    return Long.parseLong(row.substring(0, row.indexOf(',')));
  }
}
