package org.splicesig.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.splicesig.sim.internal.cost.Costs;
import org.splicesig.sim.internal.run.Experiment;
import org.splicesig.sim.internal.run.ModeComparison;
import org.splicesig.sim.internal.synthetic.SyntheticWave;
import org.splicesig.sim.internal.trace.Trace;
import org.splicesig.sim.internal.trace.TraceReader;
import org.splicesig.splice.SigningMode;

/** Traces, scenarios and costs that tests share. Costs are fixed, so no test times anything. */
public final class Fixtures {
  public static final String HEADER = "time_ms,user,conversation,bytes\n";
  public static final long MS = 1_000_000;

  private Fixtures() {}

  public static Trace read(byte[] file, String... columns) throws IOException {
    return read(file, List.of(columns), null, null);
  }

  public static Trace read(byte[] file, List<String> columns, String timeFormat, Double tickMillis)
      throws IOException {
    Path path = Files.createTempFile("trace", ".csv");
    try {
      Files.write(path, file);
      return TraceReader.read(new TraceFile(path, columns, timeFormat, tickMillis), done -> {});
    } finally {
      Files.delete(path);
    }
  }

  public static Trace read(String csv, String... columns) throws IOException {
    return read(csv.getBytes(UTF_8), columns);
  }

  public static Trace wave(int users, int minutes, long seed) throws IOException {
    return new SyntheticWave(users, minutes, seed).toTrace(done -> {});
  }

  public static Scenario scenario(Playback load, FederationModel federation) {
    return new Scenario(load, federation, Network.PERFECT, Tuning.PAPER, 1);
  }

  /** Returns costs in which only root operations, and {@code message}, take time. */
  public static Costs costs(long sign, long check, long message) {
    var each = new Costs.ByMode(message, message, message);
    return new Costs("fixed", "ed25519", 64, sign, check, check, 0, each, each);
  }

  /** Plays Merkle signatures on the virtual clock, with a key that takes 30 ms. */
  public static ModeComparison play(Trace trace, Scenario scenario, Double quota)
      throws IOException {
    return ModeComparison.play(
        Experiment.of(trace, scenario),
        List.of(SigningMode.MERKLE),
        new KeySpec(
            "ed25519", KeySpec.CostSource.MACHINE, null, null, quota, KeySpec.RootSource.DIGEST),
        costs(30 * MS, 0, 0),
        Timebase.VIRTUAL,
        false,
        (task, done) -> {});
  }

  /** Of eight users, the one that seed 1 deals to the observed server is silent for a second. */
  public static Trace withALateObservedUser() throws IOException {
    StringBuilder csv = new StringBuilder(HEADER + "0,first,r,1\n");
    for (int user = 1; user < 8; user++) {
      csv.append("%d,user%<d,r,1\n".formatted(5000 + user));
    }
    return read(csv.toString());
  }

  public static KeySpec key(KeySpec.RootSource roots) {
    return new KeySpec("ed25519", KeySpec.CostSource.MACHINE, null, null, null, roots);
  }
}
