package org.splicesig.fuzz;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.splicesig.fuzz.Checks.require;
import static org.splicesig.fuzz.Checks.requireEqual;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.splicesig.sim.TraceException;
import org.splicesig.sim.TraceFile;
import org.splicesig.sim.internal.trace.Trace;
import org.splicesig.sim.internal.trace.TraceReader;
import org.splicesig.sim.internal.trace.TraceRows;
import org.splicesig.sim.internal.trace.TraceStats;

/** A trace as people save one, and the statistics that are taken from it. */
final class TraceTarget implements Target {
  private static final List<List<String>> COLUMNS =
      List.of(List.of(), List.of("time_s=when", "user=who"), List.of("ms=a", "b", "c", "d"));

  /** Dates can lie further apart than counts can, and then have no clean copy. */
  private static final long MAX_SPAN_MICROS = 900 * 365 * 86_400_000_000L;

  private static final String PLAIN =
      "time_ms,user,conversation,bytes\n0,ann,r1,5\n1500,bob,r1,1200\n900,ann,r2,0\n";

  @Override
  public List<byte[]> seeds() throws IOException {
    var gzip = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(gzip)) {
      out.write(PLAIN.getBytes(UTF_8));
    }
    return List.of(
        Input.seed(PLAIN, 0),
        Input.seed(gzip.toByteArray(), 0),
        Input.seed(("\uFEFF" + PLAIN).getBytes(UTF_16LE), 0),
        Input.seed(
            "A title\r\n\r\nTime;User;Conversation\r\n2016-03-01T09:30:00.250Z;\"a;\"\"b\";é\r\n;;\r\n2016-03-01 09:31+01:00;c;é\r\n",
            0),
        Input.seed("time\tuser\tconversation\tbytes\n20160301T093000\ta\tr\t1 200\n", 0),
        Input.seed("when,who,conversation,bytes\n1.5,a,r,\"1,200\"\n-2e3,b,r,7.0\n", 1),
        Input.seed("ts,user,text\n1767225600.000100,,hi\n1767225600.000200,a,ho\n", 0),
        Input.seed("Date,Time,Author\n1/2/26,9:30 PM EST,a\n13/2/26,9:31:05 AM GMT+1,b\n", 0),
        Input.seed("date,from\n20260101000000Z,a\n\"2026-01-01 00:00:02 Europe/Paris\",b\n", 0),
        Input.seed("d;c;b;a\n1;r;u;12,5\nd;c;b;a\n2;r;v;1'000\n", 2));
  }

  @Override
  public boolean run(Input input) throws IOException {
    List<String> columns = input.pick(COLUMNS);
    Trace trace;
    try {
      trace = read(input.rest(), columns);
    } catch (TraceException e) {
      require(
          !String.valueOf(e.getMessage()).matches("(?s)/input: (line \\d+: )?(null|java\\..*)"),
          "a refusal names its cause");
      return false;
    }
    TraceRows rows = trace.rows();
    requireEqual(0L, rows.micros(0), "time starts at the first row");
    if (trace.durationMicros() > MAX_SPAN_MICROS) {
      return true;
    }
    var clean = new StringBuilder("time_ms,user,conversation,bytes\n");
    for (int row = 0; row < rows.size(); row++) {
      require(row == 0 || rows.micros(row - 1) <= rows.micros(row), "rows are in order of time");
      require(
          rows.user(row) < trace.users()
              && rows.conversation(row) < trace.conversations().size()
              && rows.bytes(row) >= 0
              && rows.bytes(row) <= 16 << 20,
          "a row is in range");
      // Half the span is taken off, since a time may be as far below zero as above it.
      clean.append(
          BigDecimal.valueOf(rows.micros(row) - trace.durationMicros() / 2, 3).toPlainString());
      clean.append(
          ",%09d,%09d,%d\n".formatted(rows.user(row), rows.conversation(row), rows.bytes(row)));
    }
    TraceStats stats = TraceStats.of(trace);
    require(
        stats.gaps().values().stream().allMatch(share -> share >= 0 && share <= 1),
        "a share is one");
    TraceStats again = TraceStats.of(read(clean.toString().getBytes(UTF_8), List.of()));
    requireEqual(summary(stats), summary(again), "a clean copy of the trace gives the same");
    return true;
  }

  private static List<Object> summary(TraceStats stats) {
    return List.of(
        stats.messages(), stats.users(), stats.conversations(), stats.durationMs(), stats.gaps());
  }

  private static Trace read(byte[] bytes, List<String> columns) throws IOException {
    return TraceReader.read(
        new TraceFile(MemoryFiles.holding(bytes), columns, null, null), done -> {});
  }
}
