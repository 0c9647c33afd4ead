package org.splicesig.cli.sim;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.splicesig.cli.Session;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** One of the simulator's commands. */
abstract class SimSubcommand implements Callable<Integer> {
  @Spec @Nullable CommandSpec spec;

  abstract int run(Session session) throws IOException;

  @Override
  public final Integer call() throws IOException {
    return run(Session.of(requireNonNull(spec)));
  }
}
