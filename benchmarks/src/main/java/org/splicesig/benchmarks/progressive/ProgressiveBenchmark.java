package org.splicesig.benchmarks.progressive;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.splicesig.schemes.measure.SampleSignatures;

/** One of a scheme's four checks, in a JVM that has run no other. */
@State(Scope.Thread)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@SuppressWarnings("NullAway.Init") // JMH calls prepare first.
public class ProgressiveBenchmark {
  /** The scheme's name. {@link ProgressiveReport} gives JMH all that were asked for. */
  @Param("rsa-2048-progressive")
  public String scheme;

  private SampleSignatures specimen;
  private int calls;

  @Setup
  public void prepare() {
    specimen = SampleSignatures.generate(scheme);
  }

  @Benchmark
  public void plain() {
    require(specimen.plainAccepts(next()));
  }

  @Benchmark
  public void plainInvalid() {
    require(specimen.plainRejects(next()));
  }

  @Benchmark
  public void valid() {
    require(specimen.accepts(next()));
  }

  @Benchmark
  public void invalid() {
    require(specimen.rejects(next()));
  }

  private int next() {
    return calls++ & Integer.MAX_VALUE;
  }

  private void require(boolean right) {
    if (!right) {
      throw new IllegalStateException(scheme + " gave a wrong verdict");
    }
  }
}
