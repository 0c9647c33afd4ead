package org.splicesig.cli.sim;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.splicesig.cli.Progress;
import org.splicesig.cli.Session;
import org.splicesig.sim.ProgressListener;
import org.splicesig.sim.commands.Simulator;

/** Runs one of the simulator's jobs and shows its progress on standard error. */
final class SimulatorJobs {
  @FunctionalInterface
  interface SimJob<T> {
    T run(Simulator simulator) throws IOException;
  }

  private SimulatorJobs() {}

  static <T> T run(Session session, SimJob<T> job) throws IOException {
    try (Progress bar = Progress.start(session, "sim")) {
      ProgressListener progress =
          session.errIsTerminal()
              ? (task, done) -> bar.show(done, () -> task)
              : new ProgressLog(session::tell, System::nanoTime);
      return job.run(new Simulator(cache(session), progress));
    }
  }

  private static Path cache(Session session) {
    Map<String, String> environment = session.environment();
    String given = environment.getOrDefault("XDG_CACHE_HOME", "");
    String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
    return (given.isEmpty() ? Path.of(home, ".cache") : Path.of(given)).resolve("splicesig");
  }
}
