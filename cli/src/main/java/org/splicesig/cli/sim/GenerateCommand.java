package org.splicesig.cli.sim;

import java.io.IOException;
import java.nio.file.Path;
import org.splicesig.cli.ExitStatus;
import org.splicesig.cli.Session;
import org.splicesig.cli.Text;
import org.splicesig.sim.commands.Simulator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "generate",
    description = "Write a synthetic trace with the statistics published for Google Wave.")
final class GenerateCommand extends SimSubcommand {
  @Option(
      names = "--users",
      paramLabel = "N",
      description = "How many people write. Default: ${DEFAULT-VALUE}.")
  int users = Simulator.WAVE_USERS;

  @Option(
      names = "--minutes",
      paramLabel = "MINUTES",
      description = "How long the trace is. Default: ${DEFAULT-VALUE}.")
  int minutes = 60;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Fixes the random choices. Default: ${DEFAULT-VALUE}.")
  long seed = 1;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description = "CSV; gzip if the name ends in .gz.")
  Path out = Path.of("");

  @Override
  int run(Session session) throws IOException {
    long messages = SimulatorJobs.run(session, sim -> sim.generate(users, minutes, seed, out));
    session.tell("wrote " + Text.count(messages, "synthetic message") + " to " + out);
    return ExitStatus.OK;
  }
}
