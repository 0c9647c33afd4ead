package org.splicesig.sim.internal.trace;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Range;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.splicesig.sim.internal.trace.TimeFormat.CellTime;

/**
 * Reads a file's times, and works out their format from all of them.
 *
 * <p>It starts with every format that the column could have, and each cell rules out those that
 * cannot read it. {@code 03/01/2016} leaves two, and a later {@code 13/01/2016} leaves one. While
 * several are left the cells are kept in a temporary file, to be read again in the one that wins.
 * What is wrong or ambiguous throws {@link IllegalArgumentException}.
 */
final class TimeColumn implements Closeable {
  private static final int MAX_CHARS = 100;
  private static final Range<Double> ANY = Range.all();
  private static final Range<Double> NONE = Range.closedOpen(0.0, 0.0);

  /** The years 2001 to 2099, in seconds since 1970. */
  private static final Range<Double> RECENT_SECONDS = Range.closed(1e9, 4.1e9);

  /** A format that has read every cell so far. */
  private static final class FormatGuess {
    final TimeFormat format;

    /** The numbers that it is a fair guess for. */
    final Range<Double> numbers;

    /** Whether fitting every cell is proof of it. Any number could be a count from any start. */
    final boolean convincing;

    @Nullable CellTime first;
    long micros;

    /** A hash of each time's distance from the first, equal for guesses that give one trace. */
    long outcome;

    FormatGuess(TimeFormat format, Range<Double> numbers, boolean convincing) {
      this.format = format;
      this.numbers = numbers;
      this.convincing = convincing;
    }

    boolean read(String cell, @Nullable BigDecimal number) {
      CellTime time = format.read(cell, number);
      if (time == null || (number != null && !numbers.contains(number.doubleValue()))) {
        return false;
      }
      first = first == null ? time : first;
      if (!time.zone().equals(first.zone())) {
        throw new IllegalArgumentException(
            "the time %s has %s, but the first had %s"
                .formatted(NumberCells.quote(cell), time.zone(), first.zone()));
      }
      micros = time.micros();
      outcome = 1_000_003 * outcome + (micros - first.micros());
      return true;
    }
  }

  private final String header;
  private final NumberCells cells;
  private final List<FormatGuess> guesses = new ArrayList<>();
  private final FileChannel file = ScratchFiles.open();
  private final DataOutputStream undecided = ScratchFiles.writer(file);
  private int undecidedRows;
  private String example = "";
  private boolean fractions;
  private int recentSeconds;

  /** Takes {@code given} as the format if there is one. */
  TimeColumn(HeaderRow row, @Nullable TimeFormat given) throws IOException {
    header = NumberCells.quote(row.cells().get(row.time()));
    cells = new NumberCells(row.delimiter());
    if (given != null) {
      guesses.add(new FormatGuess(given, ANY, true));
      return;
    }
    CountUnit stated = row.timeColumn().unit;
    if (stated == null) {
      guessUnits();
    } else {
      guesses.add(new FormatGuess(stated, ANY, true));
    }
    for (DateOrder order : DateOrder.values()) {
      // Under a header that states a unit, a number is never a date.
      guesses.add(new FormatGuess(order, stated == null ? ANY : NONE, true));
    }
  }

  private void guessUnits() {
    // Counts since 1970 are told apart by their size.
    guesses.add(new FormatGuess(CountUnit.SECONDS, RECENT_SECONDS, true));
    guesses.add(new FormatGuess(CountUnit.MICROSECONDS, Range.closed(1e14, 4.1e15), true));
    guesses.add(new FormatGuess(CountUnit.NANOSECONDS, Range.closed(1e17, 4.1e18), true));
    guesses.add(new FormatGuess(CountUnit.MILLISECONDS, Range.closed(6e11, 4.1e12), true));

    // Milliseconds from any start, unless they could be the 1990s or a spreadsheet's dates.
    guesses.add(new FormatGuess(CountUnit.MILLISECONDS, Range.closed(-1e12, 1e12), false));
    guesses.add(new FormatGuess(CountUnit.SECONDS, Range.closed(6e8, 4.1e9), false));
    guesses.add(new FormatGuess(CountUnit.DAYS, Range.closed(3e4, 6e4), false));
  }

  /** Returns a cell's microseconds, which {@link #settle} may correct. */
  long add(String cell) throws IOException {
    NumberCells.refuseIf(cell.length() > MAX_CHARS, "time", cell, "is too long");
    TimeFormat expected = guesses.get(0).format;
    boolean known = guesses.size() == 1 || !example.isEmpty();
    BigDecimal number = cells.time(cell);
    guesses.removeIf(guess -> !guess.read(cell, number));
    if (guesses.isEmpty()) {
      throw new IllegalArgumentException(
          "the time %s under %s %s; correct it, or give the format with --time-format"
              .formatted(
                  NumberCells.quote(cell),
                  header,
                  known
                      ? "cannot be read with " + expected.description()
                      : "is not a date, nor a count that suits the header"));
    }
    if (guesses.size() > 1) {
      undecided.writeUTF(cell);
      undecidedRows++;
    }
    example = example.isEmpty() ? cell : example;
    fractions |= number != null && number.stripTrailingZeros().scale() > 0;
    recentSeconds += number != null && RECENT_SECONDS.contains(number.doubleValue()) ? 1 : 0;
    return guesses.get(0).micros;
  }

  /** Chooses the format, corrects the rows that were added before it was known, and returns it. */
  TimeFormat settle(TraceRows rows) throws IOException {
    TimeFormat format = choose(rows.size());
    undecided.flush();
    DataInputStream in = ScratchFiles.reader(file);
    for (int row = 0; row < undecidedRows; row++) {
      String cell = in.readUTF();
      rows.setMicros(row, requireNonNull(format.read(cell, cells.time(cell))).micros());
    }
    return format;
  }

  private TimeFormat choose(int rows) {
    if (guesses.stream().anyMatch(guess -> guess.convincing)) {
      guesses.removeIf(guess -> !guess.convincing);
    } else if (recentSeconds >= 0.9 * rows) {
      // Seconds since 1970, it seems, but for a few rows such as a missing time that is written 0.
      throw ambiguous(List.of(CountUnit.SECONDS, CountUnit.MILLISECONDS));
    } else if (fractions) {
      // Milliseconds seldom have fractions, and a spreadsheet's days nearly always do.
      if (guesses.stream().anyMatch(guess -> guess.format == CountUnit.DAYS)) {
        return CountUnit.DAYS;
      }
      throw ambiguous(List.of(CountUnit.SECONDS, CountUnit.MILLISECONDS));
    }
    if (guesses.stream().anyMatch(guess -> guess.outcome != guesses.get(0).outcome)) {
      throw ambiguous(guesses.stream().map(guess -> guess.format).toList());
    }
    return guesses.get(0).format;
  }

  private IllegalArgumentException ambiguous(List<TimeFormat> formats) {
    return new IllegalArgumentException(
        "the times under %s, such as %s, could be %s; choose with --time-format %s"
            .formatted(
                header,
                NumberCells.quote(example),
                formats.stream().map(TimeFormat::description).collect(joining(" or ")),
                formats.stream().map(TimeFormat::option).collect(joining(" or "))));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
