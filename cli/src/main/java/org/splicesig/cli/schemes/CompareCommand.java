package org.splicesig.cli.schemes;

import static org.splicesig.cli.schemes.ResultsOption.rounded;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.splicesig.cli.Converters;
import org.splicesig.cli.ExitStatus;
import org.splicesig.cli.Progress;
import org.splicesig.cli.Session;
import org.splicesig.schemes.measure.ComparisonResults;
import org.splicesig.schemes.measure.SchemeComparison;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code splicesig schemes compare}. */
@Command(
    name = "compare",
    description =
        "Time the fast-signing schemes beside standard algorithms and spliced signatures. It takes"
            + " about a minute.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class CompareCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private ResultsOption results;

  @Option(
      names = "--time",
      paramLabel = "MS",
      converter = Converters.Positive.class,
      description = "How long to spend on each figure. Default: ${DEFAULT-VALUE}.")
  private int millis = 800;

  @Parameters(
      paramLabel = "NAME",
      description = "A row, or the start of some, such as rsa-2048 or effs. Default: all.")
  private List<String> wanted = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    Session session = Session.of(spec);
    results.check();
    var comparison = new SchemeComparison();
    List<String> names = comparison.select(wanted);
    ComparisonResults standings;
    try (Progress progress = Progress.start(session, "comparing")) {
      standings =
          comparison.run(
              names, Duration.ofMillis(millis), (stage, done) -> progress.show(done, () -> stage));
    }
    results.publish(
        session,
        standings.text(),
        standings.rows(),
        (row, json) -> {
          json.writeStringField("name", row.name());
          json.writeNumberField("sign_us", rounded(row.signMicros()));
          json.writeNumberField("verify_us", rounded(row.verifyMicros()));
          json.writeNumberField("signature_bytes", Math.round(row.signatureBytes()));
        });
    return ExitStatus.OK;
  }
}
