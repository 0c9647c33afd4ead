package org.splicesig.benchmarks.schemes;

import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.splicesig.schemes.measure.SchemeComparison;
import org.splicesig.schemes.measure.SchemeTrial;

/** Signs and verifies as one row does, in a JVM that has run no other. */
@State(Scope.Thread)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@SuppressWarnings("NullAway.Init") // JMH calls prepare first.
public class SchemesBenchmark {
  /** The row's name. {@link SchemesReport} gives JMH all that were asked for. */
  @Param("effs-128-1")
  public String row;

  private SchemeTrial trial;
  private int next;

  /** A call may deal with many messages. JMH reports each field as a rate. */
  @State(Scope.Thread)
  @AuxCounters
  public static class Counts {
    public long messages;
    public double signatureBytes;

    @Setup(Level.Iteration)
    public void reset() {
      messages = 0;
      signatureBytes = 0;
    }
  }

  static SchemeComparison comparison() {
    return new SchemeComparison();
  }

  @Setup
  public void prepare() {
    trial = comparison().prepare(row);
  }

  @Benchmark
  public void signRow(Counts counts) {
    run(trial.sign(), counts);
  }

  @Benchmark
  public void verifyRow(Counts counts) {
    run(trial.verify(), counts);
  }

  private void run(IntPredicate work, Counts counts) {
    if (!work.test(next++ & Integer.MAX_VALUE)) {
      throw new IllegalStateException(row + " gave a wrong result");
    }
    counts.messages += trial.messages();
    counts.signatureBytes += trial.messages() * trial.signatureBytes();
  }
}
