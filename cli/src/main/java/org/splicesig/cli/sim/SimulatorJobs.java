package org.splicesig.cli.sim;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.splicesig.cli.Progress;
import org.splicesig.cli.Session;
import org.splicesig.sim.commands.Simulator;

/** Runs one of the simulator's jobs under a progress bar. */
final class SimulatorJobs {
  @FunctionalInterface
  interface SimJob<T> {
    T run(Simulator simulator) throws IOException;
  }

  private SimulatorJobs() {}

  static <T> T run(Session session, SimJob<T> job) throws IOException {
    try (Progress bar = Progress.start(session, "sim")) {
      return job.run(new Simulator(cache(session), (task, done) -> bar.show(done, () -> task)));
    }
  }

  private static Path cache(Session session) {
    Map<String, String> environment = session.environment();
    String given = environment.getOrDefault("XDG_CACHE_HOME", "");
    String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
    return (given.isEmpty() ? Path.of(home, ".cache") : Path.of(given)).resolve("splicesig");
  }
}
