package org.splicesig.benchmarks;

import com.google.common.base.CaseFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs every benchmark once: progress to standard error, the table to standard output. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws RunnerException {
    if (args.length != 0 && !(args.length == 2 && args[0].equals("--json"))) {
      System.err.println("usage: benchmarks/run [--json FILE]");
      System.exit(2);
    }
    Report report = measure();
    System.out.print(report.table());
    if (args.length == 2) {
      try {
        Files.writeString(Path.of(args[1]), report.json());
      } catch (IOException e) {
        System.err.println("cannot write " + args[1] + ": " + e);
        System.exit(2);
      }
    }
  }

  private static Report measure() throws RunnerException {
    Options options =
        new OptionsBuilder()
            .forks(2)
            .warmupIterations(5)
            .warmupTime(TimeValue.seconds(1))
            .measurementIterations(5)
            .measurementTime(TimeValue.seconds(1))
            // With one processor the JVM takes the serial collector, so no other core helps.
            .jvmArgs("-XX:ActiveProcessorCount=1", "-Xms1g", "-Xmx1g")
            .shouldFailOnError(true)
            .build();
    var progress = OutputFormatFactory.createFormatInstance(System.err, VerboseMode.NORMAL);
    Map<String, Report.Rate> rates = new HashMap<>();
    for (RunResult run : new Runner(options, progress).run()) {
      Result<?> result = run.getPrimaryResult();
      rates.put(
          CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, result.getLabel()),
          new Report.Rate(result.getScore(), result.getScoreError()));
    }
    return new Report(rates);
  }
}
