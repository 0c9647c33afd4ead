package org.splicesig.sim.internal.trace;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.io.CountingInputStream;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.function.DoubleConsumer;
import java.util.zip.GZIPInputStream;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.splicesig.sim.TraceException;
import org.splicesig.sim.TraceFile;

/** Reads a trace in one pass, so that a pipe will do. */
public final class TraceReader {
  /** The size of every message when the file has no such column. */
  public static final int DEFAULT_BYTES = 256;

  private static final CharMatcher SPACE = CharMatcher.whitespace();

  private final Header header;
  private final Cells cells;
  private final TraceBuilder trace;

  private TraceReader(Header header, TraceBuilder trace) {
    this.header = header;
    this.trace = trace;
    cells = new Cells(header);
  }

  public static Trace read(TraceFile file, DoubleConsumer progress) throws IOException {
    Columns columns = new Columns(file.columns());
    // A pipe has no size, and gives NaN.
    double size = Files.isRegularFile(file.path()) ? (double) Files.size(file.path()) : Double.NaN;
    try (var bytes = new CountingInputStream(Files.newInputStream(file.path()));
        TraceBuilder trace = new TraceBuilder()) {
      try {
        RowLimit limit = new RowLimit(text(bytes));
        BufferedReader in = new BufferedReader(limit);
        new TraceReader(Header.find(in, columns), trace)
            .readRows(in, limit, () -> progress.accept(bytes.getCount() / size));
      } catch (IOException | IllegalArgumentException e) {
        throw new TraceException(file.path() + ": " + cause(e));
      }
      return trace.build(String.valueOf(file.path().getFileName()));
    }
  }

  private static Reader text(InputStream file) throws IOException {
    // A pipe cannot say how much is left. Claiming more makes gzip look for a further member.
    var in =
        new PushbackInputStream(file, 2) {
          @Override
          public int available() {
            return 1;
          }
        };
    byte[] magic = in.readNBytes(2);
    in.unread(magic);
    boolean gzip = Arrays.equals(magic, new byte[] {0x1f, (byte) 0x8b});
    BOMInputStream marked =
        BOMInputStream.builder()
            .setInputStream(gzip ? new GZIPInputStream(in, 1 << 16) : in)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    Charset charset = marked.hasBOM() ? Charset.forName(marked.getBOMCharsetName()) : UTF_8;
    return new InputStreamReader(marked, charset.newDecoder());
  }

  private static String cause(Exception e) {
    if (e instanceof CharacterCodingException) {
      return "it is not UTF-8 text; save it as CSV in UTF-8";
    }
    return e instanceof EOFException
        ? "the gzip file is cut short"
        : String.valueOf(e.getMessage());
  }

  private void readRows(Reader in, RowLimit limit, Runnable nowAndThen) throws IOException {
    long line = header.line() + 1L;
    try (CSVParser parser = CSVParser.parse(in, Header.format(header.delimiter()))) {
      for (CSVRecord row : parser) {
        add(row);
        limit.rowEnded();
        if (row.getRecordNumber() % 4096 == 0) {
          nowAndThen.run();
        }
        line = header.line() + parser.getCurrentLineNumber() + 1;
      }
    } catch (IllegalArgumentException e) {
      throw new TraceException("line " + line + ": " + e.getMessage());
    } catch (UncheckedIOException e) {
      throw e.getCause() instanceof CSVException
          ? new TraceException("line " + line + ": a quote is not closed, or text follows it")
          : e.getCause();
    }
    checkArgument(!trace.isEmpty(), "no messages follow the header on line %s", header.line());
    if (header.timeColumn() == Column.TIME && cells.timesAreNumbers()) {
      // The header names no unit, and these ranges are recent dates in two common ones.
      refuseTimesWithin(1e9, 1e10, "seconds since 1970");
      refuseTimesWithin(30_000, 60_000, "a spreadsheet's days");
    }
  }

  private void refuseTimesWithin(double least, double most, String unit) {
    checkArgument(
        trace.startMicros() < least * 1000 || trace.endMicros() >= most * 1000,
        "line %s: times from %s could be %s; give the unit with --columns time_ms=NAME or time_s=NAME, or use ISO 8601",
        header.line(),
        trace.startMicros() / 1000,
        unit);
  }

  /** Spellings that look the same are one name. Letter case counts, as it does in ids. */
  private static String name(String cell) {
    return Normalizer.normalize(cell.replace('\u00a0', ' '), Normalizer.Form.NFC);
  }

  private void add(CSVRecord row) throws IOException {
    int filled = row.size();
    while (filled > 0 && SPACE.matchesAllOf(row.get(filled - 1))) {
      filled--;
    }
    if (filled == 0 || repeatsHeader(row)) {
      return;
    }
    checkArgument(
        filled <= header.cells().size(),
        "it has %s cells and the header %s; a name that holds the separator needs quotes",
        filled,
        header.cells().size());
    trace.add(
        cells.micros(cell(row, header.time())),
        name(cell(row, header.user())),
        name(cell(row, header.conversation())),
        header.bytes() < 0 ? DEFAULT_BYTES : cells.bytes(cell(row, header.bytes())));
  }

  /** Files that were joined end to end have the header again. */
  private boolean repeatsHeader(CSVRecord row) {
    return row.get(0).equals(header.cells().get(0)) && row.toList().equals(header.cells());
  }

  private String cell(CSVRecord row, int place) {
    String cell = place < row.size() ? SPACE.trimFrom(row.get(place)) : "";
    checkArgument(!cell.isEmpty(), "it has nothing under '%s'", header.cells().get(place));
    return cell;
  }
}
