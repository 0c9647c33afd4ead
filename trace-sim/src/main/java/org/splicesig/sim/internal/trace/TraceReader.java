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
import java.util.regex.Pattern;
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

  private static final Pattern TIME_OF_DAY = Pattern.compile("\\d\\d?:\\d\\d.*");

  /** The name of the conversation of rows that give none. */
  private static final String UNNAMED = "(no name)";

  private final HeaderRow header;
  private final NumberCells cells;
  private final TimeColumn times;
  private final TraceBuilder trace;
  private final int timePlace;

  /** The place of a column of dates, which goes with times of day; -1 if there is none. */
  private final int datePlace;

  private TraceReader(HeaderRow header, TimeColumn times, TraceBuilder trace) {
    this.header = header;
    this.times = times;
    this.trace = trace;
    cells = new NumberCells(header.delimiter());
    timePlace = header.time();
    datePlace = header.cells().stream().map(Column::fold).toList().indexOf("date");
  }

  public static Trace read(TraceFile file, DoubleConsumer progress) throws IOException {
    Columns columns = new Columns(file.columns());
    String option = file.timeFormat();
    TimeFormat given = option == null ? null : TimeFormat.named(option);
    // A pipe has no size, and gives NaN.
    double size = Files.isRegularFile(file.path()) ? (double) Files.size(file.path()) : Double.NaN;
    try (var bytes = new CountingInputStream(Files.newInputStream(file.path()));
        TraceBuilder trace = new TraceBuilder()) {
      try {
        RowLimit limit = new RowLimit(text(bytes));
        BufferedReader in = new BufferedReader(limit);
        HeaderRow header = HeaderRow.find(in, columns);
        try (TimeColumn times = new TimeColumn(header, given)) {
          TraceReader reader = new TraceReader(header, times, trace);
          reader.readRows(in, limit, () -> progress.accept(bytes.getCount() / size));
          return reader.finish(file);
        }
      } catch (IOException | IllegalArgumentException e) {
        throw new TraceException(file.path() + ": " + cause(e));
      }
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
    try (CSVParser parser = CSVParser.parse(in, HeaderRow.format(header.delimiter()))) {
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
  }

  private Trace finish(TraceFile file) throws IOException {
    TraceRows rows = trace.added();
    checkArgument(rows.size() > 0, "no messages follow the header on line %s", header.line());
    String reading = describe(times.settle(rows));
    Double tickMillis = file.tickMillis();
    return trace.build(
        String.valueOf(file.path().getFileName()),
        reading,
        rows,
        tickMillis == null ? ClockTick::find : sorted -> Math.round(tickMillis * 1000));
  }

  private String describe(TimeFormat format) {
    return "Times: %s, read as %s. Users: %s. Conversations: %s. Sizes: %s."
        .formatted(
            source(header.timeColumn(), ""),
            format.description(),
            source(Column.USER, ""),
            source(Column.CONVERSATION, "no column, so all are one"),
            header.place(Column.TEXT) >= 0
                ? "the length of " + source(Column.TEXT, "")
                : source(Column.BYTES, "no column, so " + DEFAULT_BYTES + " bytes each"));
  }

  private String source(Column column, String otherwise) {
    int place = header.place(column);
    return place < 0 ? otherwise : NumberCells.quote(header.cells().get(place));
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
    int room = header.place(Column.CONVERSATION);
    String conversation = room < 0 ? "" : name(cell(row, room));
    trace.add(
        times.add(time(row)),
        // Rows with no user, such as a bot's, count as one user's.
        name(cell(row, header.place(Column.USER))),
        conversation.isEmpty() ? UNNAMED : conversation,
        bytes(row));
  }

  private String time(CSVRecord row) {
    String time = filledCell(row, timePlace);
    if (datePlace >= 0 && datePlace != timePlace && TIME_OF_DAY.matcher(time).matches()) {
      time = filledCell(row, datePlace) + " " + time;
    }
    return SPACE.collapseFrom(time, ' ');
  }

  private int bytes(CSVRecord row) {
    int text = header.place(Column.TEXT);
    if (text >= 0) {
      int length = text < row.size() ? row.get(text).getBytes(UTF_8).length : 0;
      checkArgument(length <= NumberCells.MAX_BYTES, "its text is above the limit of 16 MiB");
      return length;
    }
    int size = header.place(Column.BYTES);
    return size < 0 ? DEFAULT_BYTES : cells.bytes(filledCell(row, size));
  }

  /** Files that were joined end to end have the header again. */
  private boolean repeatsHeader(CSVRecord row) {
    return row.get(0).equals(header.cells().get(0)) && row.toList().equals(header.cells());
  }

  private String cell(CSVRecord row, int place) {
    checkArgument(place < row.size(), "it ends before '%s'", header.cells().get(place));
    return SPACE.trimFrom(row.get(place));
  }

  private String filledCell(CSVRecord row, int place) {
    String cell = cell(row, place);
    checkArgument(!cell.isEmpty(), "it has nothing under '%s'", header.cells().get(place));
    return cell;
  }
}
