package org.splicesig.cli.sim;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Optional;
import org.splicesig.cli.Session;
import org.splicesig.sim.FederationModel;
import org.splicesig.sim.GatewayTarget;
import org.splicesig.sim.Scenario;
import org.splicesig.sim.Timebase;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "replay",
    abbreviateSynopsis = true,
    description =
        "Play a trace through one server's signer and verifier, in each mode, or against a running gateway.")
final class ReplayCommand extends SimSubcommand {
  @Mixin TraceOptions trace = new TraceOptions();
  @Mixin SimKeyOptions key = new SimKeyOptions();

  @Option(names = "--clock", paramLabel = "CLOCK", description = "virtual (default) or real.")
  Timebase clock = Timebase.VIRTUAL;

  @Option(names = "--stop-at-overload", description = "Give an overloaded queue no more.")
  boolean stop;

  @Mixin GatewayOptions gateway = new GatewayOptions();
  @Mixin ModelOptions model = new ModelOptions();
  @Mixin ReportOptions outputs = new ReportOptions();

  @Override
  int run(Session session) throws IOException {
    Optional<GatewayTarget> target =
        gateway.target(
            session, requireNonNull(spec).commandLine().getParseResult().matchedOptions());
    if (target.isPresent()) {
      Scenario whole = model.scenario(1);
      return outputs.publish(
          session,
          trace.path,
          sim -> sim.replay(trace.file(), target.get(), whole, stop, session::tell));
    }
    Scenario scenario = model.scenario(FederationModel.PAPER.servers());
    return outputs.publish(
        session,
        trace.path,
        sim -> sim.replay(trace.file(), key.modes(), key.key(), scenario, clock, stop));
  }
}
