package org.splicesig.benchmarks.schemes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.splicesig.schemes.measure.ComparisonResults;

/** Times the rows that are named, or all: progress to standard error, then the table. */
public final class SchemesReport {
  private SchemesReport() {}

  public static void main(String[] args) throws RunnerException {
    List<String> names;
    try {
      names = SchemesBenchmark.comparison().select(List.of(args));
    } catch (IllegalArgumentException e) {
      System.err.println("usage: benchmarks/schemes [NAME...]: " + e.getMessage());
      System.exit(2);
      return;
    }
    List<ComparisonResults.Row> rows = new ArrayList<>();
    for (String name : names) {
      RunResult sign = run("signRow", name);
      double signed = rate(sign, "messages");
      double verified = rate(run("verifyRow", name), "messages");
      rows.add(
          new ComparisonResults.Row(
              name, 1 / signed, 1 / verified, rate(sign, "signatureBytes") / signed));
    }
    System.out.writeBytes(new ComparisonResults(rows).text().getBytes(UTF_8));
    System.out.flush();
  }

  private static RunResult run(String method, String row) throws RunnerException {
    Options options =
        new OptionsBuilder()
            .include(Pattern.quote(SchemesBenchmark.class.getName() + "." + method))
            .param("row", row)
            // The serial collector, so that no other core helps with the garbage.
            .jvmArgs("-XX:+UseSerialGC", "-Xms1g", "-Xmx1g")
            .shouldFailOnError(true)
            .build();
    var progress = OutputFormatFactory.createFormatInstance(System.err, VerboseMode.NORMAL);
    return new Runner(options, progress).runSingle();
  }

  /** Returns a counter's mean for a microsecond. */
  private static double rate(RunResult run, String counter) {
    return requireNonNull(run.getSecondaryResults().get(counter), counter).getScore();
  }
}
