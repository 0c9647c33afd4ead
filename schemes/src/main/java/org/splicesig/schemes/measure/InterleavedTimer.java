package org.splicesig.schemes.measure;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.math.Quantiles;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.IntPredicate;
import java.util.function.LongSupplier;

/**
 * Times several operations against each other, on the calling thread. They take turns in short
 * slices, so whatever else the machine does falls on all alike and their ratios hold. The first
 * rounds only warm the compiler, and an operation's figure is its median over the rest.
 *
 * <pre>{@code
 * InterleavedTimer timer = InterleavedTimer.onThisThread();
 * InterleavedTimer.Operation check = timer.add("rsa verify", i -> key.verify(data[i % 16], signatures[i % 16]));
 * timer.run(Duration.ofSeconds(1), done -> {});
 * double micros = check.micros();
 * }</pre>
 */
final class InterleavedTimer {
  private static final int WARM_UP_ROUNDS = 6;
  private static final int TIMED_ROUNDS = 9;
  private static final int ROUNDS = WARM_UP_ROUNDS + TIMED_ROUNDS;

  private final LongSupplier wallClock;
  private final LongSupplier workClock;
  private final List<Operation> timed = new ArrayList<>();

  /**
   * Takes two clocks of nanoseconds: one that ends the slices, and one that the work is charged on.
   */
  InterleavedTimer(LongSupplier wallClock, LongSupplier workClock) {
    this.wallClock = wallClock;
    this.workClock = workClock;
  }

  /**
   * Returns a timer that charges the thread's CPU time, which other programs disturb least, and
   * ends on time however busy they keep the machine.
   */
  static InterleavedTimer onThisThread() {
    return new InterleavedTimer(
        System::nanoTime, ManagementFactory.getThreadMXBean()::getCurrentThreadCpuTime);
  }

  /**
   * Enters an operation.
   *
   * @param work is given 0, 1, 2 and so on, to pick its input by. It returns whether its result was
   *     the right one, which also keeps the compiler from dropping it. A wrong one ends the run.
   */
  Operation add(String name, IntPredicate work) {
    return add(name, 1, work);
  }

  /** Enters work that does {@code operations} operations in each call, such as a batch. */
  Operation add(String name, int operations, IntPredicate work) {
    Operation operation = new Operation(name, operations, work);
    timed.add(operation);
    return operation;
  }

  /**
   * Runs each operation for about {@code each} in all, and at least once in each of 15 rounds.
   *
   * @param progress is told the share of the run that is done
   * @throws IllegalStateException if some work gave a wrong result
   */
  void run(Duration each, DoubleConsumer progress) {
    long slice = each.toNanos() / ROUNDS;
    double slices = (double) ROUNDS * timed.size();
    int done = 0;
    for (int round = 0; round < ROUNDS; round++) {
      for (Operation operation : timed) {
        double micros = operation.runFor(slice);
        if (round >= WARM_UP_ROUNDS) {
          operation.samples.add(micros);
        }
        progress.accept(++done / slices);
      }
    }
  }

  /** One thing that is timed. */
  final class Operation {
    private final String name;
    private final int operations;
    private final IntPredicate work;
    private final List<Double> samples = new ArrayList<>();
    private int next;

    private Operation(String name, int operations, IntPredicate work) {
      this.name = name;
      this.operations = operations;
      this.work = work;
    }

    /** Returns the microseconds that one operation took. The timer must have been run. */
    double micros() {
      checkState(!samples.isEmpty(), "%s has not been timed", name);
      return Quantiles.median().compute(samples);
    }

    private double runFor(long nanos) {
      long began = wallClock.getAsLong();
      long charged = workClock.getAsLong();
      long calls = 0;
      do {
        checkState(work.test(next), "%s gave a wrong result", name);
        next = (next + 1) & Integer.MAX_VALUE;
        calls++;
      } while (wallClock.getAsLong() - began < nanos);
      return (workClock.getAsLong() - charged) / 1e3 / calls / operations;
    }
  }
}
