package org.splicesig.cli.schemes;

import static org.splicesig.cli.schemes.ResultsOption.rounded;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.DoubleConsumer;
import org.splicesig.cli.Converters;
import org.splicesig.cli.ExitStatus;
import org.splicesig.cli.Progress;
import org.splicesig.cli.Session;
import org.splicesig.schemes.measure.CheckTimes;
import org.splicesig.schemes.measure.SampleSignatures;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code splicesig schemes progressive}. */
@Command(
    name = "progressive",
    description =
        "Time progressive checks of RSA, ECDSA, GPV and Wave beside their plain checks. It takes"
            + " about a minute and a half.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class ProgressiveCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private ResultsOption results;

  @Option(
      names = "--time",
      paramLabel = "MS",
      converter = Converters.Positive.class,
      description = "How long to spend on each figure. Default: ${DEFAULT-VALUE}.")
  private int millis = 1200;

  @Parameters(
      paramLabel = "NAME",
      description = "A scheme, or the start of some, such as rsa or ecdsa-p256. Default: all.")
  private List<String> wanted = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    Session session = Session.of(spec);
    results.check();
    List<String> names = SampleSignatures.select(wanted);
    List<CheckTimes> timings = new ArrayList<>();
    try (Progress progress = Progress.start(session, "timing")) {
      // One key at a time, since an encoded matrix can take a hundred megabytes.
      for (String name : names) {
        DoubleConsumer show =
            done -> progress.show((timings.size() + done) / names.size(), () -> name);
        show.accept(0);
        timings.add(
            CheckTimes.of(SampleSignatures.generate(name), Duration.ofMillis(millis), show));
      }
    }
    results.publish(session, CheckTimes.table(timings), timings, ProgressiveCommand::write);
    return ExitStatus.OK;
  }

  private static void write(CheckTimes timing, JsonGenerator json) throws IOException {
    CheckTimes.Facts facts = timing.facts();
    json.writeStringField("name", facts.name());
    json.writeNumberField("plain_us", rounded(timing.plain()));
    json.writeNumberField("valid_us", rounded(timing.valid()));
    json.writeNumberField("invalid_us", rounded(timing.invalid()));
    json.writeNumberField("error_bound_log2", facts.finiteBoundLog2());
    json.writeNumberField("signature_bytes", facts.signatureBytes());
    json.writeNumberField("plain_invalid_us", rounded(timing.plainInvalid()));
    json.writeNumberField("plain_signature_bytes", facts.plainSignatureBytes());
    json.writeNumberField("steps", facts.steps());
    json.writeBooleanField("exact", facts.exact());
  }
}
