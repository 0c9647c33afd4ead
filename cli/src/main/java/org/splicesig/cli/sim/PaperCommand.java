package org.splicesig.cli.sim;

import java.io.IOException;
import org.splicesig.cli.Session;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "paper",
    description =
        "Rerun the experiments of Crosby and Wallach, and print their figures beside ours.")
final class PaperCommand extends SimSubcommand {
  @Option(
      names = "--minutes",
      paramLabel = "MINUTES",
      description = "How much of Table 7's hour to play. Default: 5.")
  double minutes = 5;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Fixes the random choices. Default: ${DEFAULT-VALUE}.")
  long seed = 1;

  @Mixin ReportOptions outputs = new ReportOptions();

  @Override
  int run(Session session) throws IOException {
    return outputs.publish(session, null, sim -> sim.paper(minutes, seed));
  }
}
