package org.splicesig.cli.sim;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.splicesig.cli.Text;
import org.splicesig.sim.ProgressListener;

/** Progress for a log, where no bar can be drawn: a plain line, now and then. */
final class ProgressLog implements ProgressListener {
  private static final long EVERY_NANOS = SECONDS.toNanos(10);

  private final Consumer<String> lines;
  private final LongSupplier clock;
  private long dueAt;

  ProgressLog(Consumer<String> lines, LongSupplier clock) {
    this.lines = lines;
    this.clock = clock;
    dueAt = clock.getAsLong() + EVERY_NANOS;
  }

  @Override
  public synchronized void report(String task, double done) {
    long now = clock.getAsLong();
    if (now - dueAt >= 0) {
      dueAt = now + EVERY_NANOS;
      String share = Double.isNaN(done) ? "" : Text.format(", %.0f%%", 100 * Math.min(1, done));
      lines.accept("still " + task + share);
    }
  }
}
