package org.splicesig.cli.sim;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.splicesig.cli.Session;
import org.splicesig.sim.Budget;
import org.splicesig.sim.Scenario;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "plan",
    abbreviateSynopsis = true,
    description = "Say whether a key will hold a trace's load, and in which mode.")
final class PlanCommand extends SimSubcommand {
  @Mixin TraceOptions trace = new TraceOptions();
  @Mixin SimKeyOptions key = new SimKeyOptions();

  @Option(
      names = "--price",
      paramLabel = "X",
      description = "The price of one root signature, in any currency. Default: none.")
  @Nullable Double price;

  @Option(
      names = "--p99",
      paramLabel = "MS",
      description = "The most that signing and verifying may take together, at p99.")
  @Nullable Double p99;

  @Mixin ModelOptions model = new ModelOptions();
  @Mixin ReportOptions outputs = new ReportOptions();

  @Override
  int run(Session session) throws IOException {
    Scenario scenario = model.scenario(1);
    Budget budget = new Budget(price, p99);
    return outputs.publish(
        session,
        trace.path,
        sim -> sim.plan(trace.file(), key.modes(), key.key(), scenario, budget));
  }
}
