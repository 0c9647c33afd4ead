package org.splicesig.cli.sim;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.splicesig.cli.Converters;
import org.splicesig.cli.Session;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "flood",
    description =
        "Show what progressive checks do to latency when most of the roots that arrive are forged.")
final class FloodCommand extends SimSubcommand {
  @Parameters(
      paramLabel = "NAME",
      description =
          "A progressive scheme, or the start of some, such as rsa or wave. Default: all.")
  List<String> schemes = new ArrayList<>();

  @Option(
      names = "--forgeries",
      paramLabel = "N",
      description = "Forged copies ahead of each genuine message. Default: 9.")
  double forgeries = 9;

  @Option(
      names = "--time",
      paramLabel = "MS",
      converter = Converters.Positive.class,
      description = "How long to measure each cost. Default: ${DEFAULT-VALUE}.")
  int millis = 800;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Fixes the random choices. Default: ${DEFAULT-VALUE}.")
  long seed = 1;

  @Mixin ReportOptions outputs = new ReportOptions();

  @Override
  int run(Session session) throws IOException {
    return outputs.publish(
        session, null, sim -> sim.flood(schemes, forgeries, Duration.ofMillis(millis), seed));
  }
}
