package org.splicesig.cli.sim;

import java.io.IOException;
import org.splicesig.cli.Session;
import org.splicesig.sim.FederationModel;
import org.splicesig.sim.Scenario;
import org.splicesig.sim.Timebase;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "replay",
    abbreviateSynopsis = true,
    description = "Play a trace through one server's signer and verifier, in each mode.")
final class ReplayCommand extends SimSubcommand {
  @Mixin TraceOptions trace = new TraceOptions();
  @Mixin SimKeyOptions key = new SimKeyOptions();

  @Option(names = "--clock", paramLabel = "CLOCK", description = "virtual (default) or real.")
  Timebase clock = Timebase.VIRTUAL;

  @Option(names = "--stop-at-overload", description = "Give an overloaded queue no more.")
  boolean stop;

  @Mixin ModelOptions model = new ModelOptions();
  @Mixin ReportOptions outputs = new ReportOptions();

  @Override
  int run(Session session) throws IOException {
    Scenario scenario = model.scenario(FederationModel.PAPER.servers());
    return outputs.publish(
        session,
        trace.path,
        sim -> sim.replay(trace.file(), key.modes(), key.key(), scenario, clock, stop));
  }
}
