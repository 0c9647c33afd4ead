package org.splicesig.benchmarks.progressive;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.splicesig.schemes.measure.CheckTimes;
import org.splicesig.schemes.measure.SampleSignatures;

/** Times the schemes that are named, or all: progress to standard error, then the table. */
public final class ProgressiveReport {
  private ProgressiveReport() {}

  public static void main(String[] args) throws RunnerException {
    List<String> names;
    try {
      names = SampleSignatures.select(List.of(args));
    } catch (IllegalArgumentException e) {
      System.err.println("usage: benchmarks/progressive [NAME...]: " + e.getMessage());
      System.exit(2);
      return;
    }
    List<CheckTimes> timings = new ArrayList<>();
    for (String name : names) {
      timings.add(
          new CheckTimes(
              SampleSignatures.generate(name).facts(),
              micros(name, "plain"),
              micros(name, "plainInvalid"),
              micros(name, "valid"),
              micros(name, "invalid")));
    }
    System.out.writeBytes(CheckTimes.table(timings).getBytes(UTF_8));
    System.out.flush();
  }

  private static double micros(String scheme, String check) throws RunnerException {
    Options options =
        new OptionsBuilder()
            .include(Pattern.quote(ProgressiveBenchmark.class.getName() + "." + check) + "$")
            .param("scheme", scheme)
            .jvmArgs("-XX:+UseSerialGC", "-Xms1g", "-Xmx1g")
            .shouldFailOnError(true)
            .build();
    var progress = OutputFormatFactory.createFormatInstance(System.err, VerboseMode.NORMAL);
    return new Runner(options, progress).runSingle().getPrimaryResult().getScore();
  }
}
