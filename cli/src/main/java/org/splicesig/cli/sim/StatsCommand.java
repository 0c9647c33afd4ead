package org.splicesig.cli.sim;

import java.io.IOException;
import org.splicesig.cli.Session;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "stats", description = "Describe a trace, beside the figures published for Wave.")
final class StatsCommand extends SimSubcommand {
  @Mixin TraceOptions trace = new TraceOptions();
  @Mixin ReportOptions outputs = new ReportOptions();

  @Override
  int run(Session session) throws IOException {
    return outputs.publish(session, trace.path, sim -> sim.stats(trace.file()));
  }
}
