package org.splicesig.cli;

import java.io.PrintWriter;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * One line on standard error that is redrawn in place and erased on closing. It is shown only on a
 * terminal, and only once the work has taken long enough to need it. Safe for any thread.
 */
public final class Progress implements AutoCloseable {
  static final String ERASE = "\r\033[K";

  private static final long FIRST_NANOS = TimeUnit.MILLISECONDS.toNanos(700);
  private static final long REDRAW_NANOS = TimeUnit.MILLISECONDS.toNanos(150);
  private static final int BAR = 20;

  /** A line that wraps cannot be erased. */
  private static final int WIDTH = 79;

  private final PrintWriter err;
  private final boolean enabled;
  private final String label;
  private final LongSupplier clock;
  private final long startedAt;
  private long dueAt;
  private boolean shown;

  Progress(PrintWriter err, boolean enabled, String label, LongSupplier clock) {
    this.err = err;
    this.enabled = enabled;
    this.label = label;
    this.clock = clock;
    startedAt = clock.getAsLong();
    dueAt = startedAt + FIRST_NANOS;
  }

  /** Starts timing work that {@code label} names, such as "signing". */
  public static Progress start(Session session, String label) {
    return new Progress(session.err(), session.errIsTerminal(), label, System::nanoTime);
  }

  /** Starts as {@link #start} does, but shows nothing among results that go to the terminal. */
  public static Progress besideOutput(Session session, String label) {
    boolean enabled = session.errIsTerminal() && !session.outIsTerminal();
    return new Progress(session.err(), enabled, label, System::nanoTime);
  }

  /**
   * Says how many messages are done. Cheap enough to call for each.
   *
   * @param fraction the share of the work that is done, or NaN if its end is not known
   */
  public void update(long messages, double fraction) {
    if (enabled) {
      show(
          fraction,
          () -> {
            double rate = messages * 1e9 / (clock.getAsLong() - startedAt);
            return Text.format("%s, %,.0f a second", Text.count(messages, "message"), rate);
          });
    }
  }

  /** Shows {@code detail}, which is asked for only when the line is due to be drawn. */
  public synchronized void show(double fraction, Supplier<String> detail) {
    long now = clock.getAsLong();
    if (!enabled || now - dueAt < 0) {
      return;
    }
    dueAt = now + REDRAW_NANOS;
    String line = Text.printable(label + bar(fraction) + " " + detail.get());
    // The cursor goes back, so that another program in the pipeline prints over this, not after it.
    err.print(ERASE + line.substring(0, Math.min(WIDTH, line.length())) + '\r');
    err.flush();
    shown = true;
  }

  private static String bar(double fraction) {
    if (Double.isNaN(fraction)) {
      return ":";
    }
    int percent = (int) (100 * Math.max(0, Math.min(1, fraction)));
    int filled = percent * BAR / 100;
    return Text.format(" [%s%s] %3d%%", "#".repeat(filled), "-".repeat(BAR - filled), percent);
  }

  /** Erases the line, so that something else can be printed. A later update draws it again. */
  public synchronized void clear() {
    if (shown) {
      err.print(ERASE);
      err.flush();
      shown = false;
    }
  }

  @Override
  public void close() {
    clear();
  }
}
