package org.splicesig.cli.sim;

import java.io.IOException;
import org.splicesig.cli.Session;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "paper",
    description =
        "Reruns the experiments of Crosby and Wallach, and prints their figures beside ours.")
final class PaperCommand extends SimSubcommand {
  @Option(
      names = "--minutes",
      paramLabel = "M",
      description = "How much of Table 7's hour to play. Default: ${DEFAULT-VALUE}.")
  double minutes = 5;

  @Option(names = "--seed", paramLabel = "S", description = "Default: ${DEFAULT-VALUE}.")
  long seed = 1;

  @Mixin Outputs outputs = new Outputs();

  @Override
  int run(Session session) throws IOException {
    return outputs.publish(session, null, sim -> sim.paper(minutes, seed));
  }
}
