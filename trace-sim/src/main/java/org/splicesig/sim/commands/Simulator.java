package org.splicesig.sim.commands;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.splicesig.schemes.measure.SampleSignatures;
import org.splicesig.sim.Budget;
import org.splicesig.sim.GatewayTarget;
import org.splicesig.sim.KeySpec;
import org.splicesig.sim.Network;
import org.splicesig.sim.ProgressListener;
import org.splicesig.sim.Ranges;
import org.splicesig.sim.Scenario;
import org.splicesig.sim.SimReport;
import org.splicesig.sim.Timebase;
import org.splicesig.sim.TraceFile;
import org.splicesig.sim.internal.cost.CostStore;
import org.splicesig.sim.internal.cost.Costs;
import org.splicesig.sim.internal.flood.CheckCosts;
import org.splicesig.sim.internal.flood.Flood;
import org.splicesig.sim.internal.gateway.GatewayPlayer;
import org.splicesig.sim.internal.paper.PaperResults;
import org.splicesig.sim.internal.plan.Planner;
import org.splicesig.sim.internal.report.FloodReport;
import org.splicesig.sim.internal.report.GatewayReplayReport;
import org.splicesig.sim.internal.report.PaperReport;
import org.splicesig.sim.internal.report.PlanReport;
import org.splicesig.sim.internal.report.ReplayReport;
import org.splicesig.sim.internal.report.StatsReport;
import org.splicesig.sim.internal.run.Experiment;
import org.splicesig.sim.internal.run.ModeComparison;
import org.splicesig.sim.internal.run.RealClock;
import org.splicesig.sim.internal.synthetic.SyntheticWave;
import org.splicesig.sim.internal.synthetic.WaveStatistics;
import org.splicesig.sim.internal.trace.Trace;
import org.splicesig.sim.internal.trace.TraceReader;
import org.splicesig.sim.internal.trace.TraceStats;
import org.splicesig.splice.SigningMode;

/** The simulator's commands. Each works on the calling thread and at most one more. */
public final class Simulator {
  /** The users of the paper's busiest hour, which a synthetic trace has unless told otherwise. */
  public static final int WAVE_USERS = WaveStatistics.USERS;

  private static final double MAX_SYNTHETIC_ROWS = 90e6;
  private static final Duration EACH_MEASUREMENT = Duration.ofMillis(100);
  private static final Duration LONGEST_REAL_RUN = Duration.ofDays(1);

  private final CostStore costs;
  private final ProgressListener progress;

  /** Makes a simulator that keeps what it measures of this machine in {@code costDirectory}. */
  public Simulator(Path costDirectory, ProgressListener progress) {
    costs = new CostStore(costDirectory, EACH_MEASUREMENT);
    this.progress = progress;
  }

  /**
   * Writes a synthetic trace with the statistics that are published for Google Wave, with gzip if
   * the name ends in {@code .gz}, and returns the number of its messages.
   */
  public long generate(int users, int minutes, long seed, Path out) throws IOException {
    Ranges.check("users", users, 1, 1_000_000);
    Ranges.check("minutes", minutes, 1, 1_000_000);
    checkArgument(
        SyntheticWave.messages(users, minutes) <= MAX_SYNTHETIC_ROWS,
        "that many users and minutes make more than 90 million messages");
    return new SyntheticWave(users, minutes, seed)
        .write(out, done -> progress.report("generating", done));
  }

  /** Describes a trace. */
  public SimReport stats(TraceFile file) throws IOException {
    return StatsReport.of(TraceStats.of(read(file)));
  }

  /**
   * Plays a trace in each mode.
   *
   * @param stopAtOverload whether a queue is given no more once it is seen to be overloaded
   */
  public SimReport replay(
      TraceFile file,
      List<SigningMode> modes,
      KeySpec key,
      Scenario scenario,
      Timebase clock,
      boolean stopAtOverload)
      throws IOException {
    Experiment experiment = Experiment.of(read(file), scenario);
    if (clock == Timebase.REAL) {
      checkArgument(
          key.costs() != KeySpec.CostSource.PAPER, "the paper's costs need the virtual clock");
      checkArgument(key.roots() != KeySpec.RootSource.DIGEST, "the real clock needs real roots");
      requireBrief(experiment);
    }
    return ReplayReport.of(compare(experiment, modes, key, clock, stopAtOverload));
  }

  /**
   * Writes a trace to a running gateway, in real time.
   *
   * @param notice is told what will be written, before any of it is
   */
  public SimReport replay(
      TraceFile file,
      GatewayTarget gateway,
      Scenario scenario,
      boolean stopAtOverload,
      Consumer<String> notice)
      throws IOException {
    Experiment experiment = Experiment.of(read(file), scenario);
    requireBrief(experiment);
    long messages = Streams.stream(experiment.traffic().outgoing()).count();
    checkArgument(messages > 0, "no message falls in the replay; try more --seconds");
    GatewayPlayer player = new GatewayPlayer(gateway, new SecureRandom());
    notice.accept(player.describe(messages));
    return GatewayReplayReport.of(
        experiment,
        player.play(
            experiment.traffic(),
            new RealClock(),
            stopAtOverload,
            done -> progress.report("sending", done)));
  }

  private static void requireBrief(Experiment experiment) {
    checkArgument(
        experiment.traffic().durationNanos() <= LONGEST_REAL_RUN.toNanos(),
        "on the real clock this would take more than a day; use --speed, --fold or --seconds");
  }

  /** Finds how much load each mode holds with a key, and recommends one. */
  public SimReport plan(
      TraceFile file, List<SigningMode> modes, KeySpec key, Scenario scenario, Budget budget)
      throws IOException {
    ModeComparison asRecorded =
        compare(Experiment.of(read(file), scenario), modes, key, Timebase.VIRTUAL, false);
    return PlanReport.of(new Planner(asRecorded, budget).plan(progress));
  }

  /** Reruns the paper's experiments, playing {@code minutes} of the hour in its Table 7. */
  public SimReport paper(double minutes, long seed) throws IOException {
    Ranges.check("minutes", minutes, 0.1, 60);
    return PaperReport.of(PaperResults.run(minutes, seed, progress));
  }

  /**
   * Floods a verifier with forged roots, and compares the latency of the genuine ones under plain
   * and progressive checks.
   *
   * @param schemes progressive schemes, or the starts of their names; none means all
   * @param forgeries the mean number that arrive ahead of each genuine message
   * @param each how long to spend on measuring each cost
   */
  public SimReport flood(List<String> schemes, double forgeries, Duration each, long seed) {
    Flood flood = new Flood(new Network(0, 0, 0, forgeries), seed);
    List<Flood.Result> results = new ArrayList<>();
    for (String scheme : SampleSignatures.select(schemes)) {
      progress.report("measuring " + scheme, 0);
      List<CheckCosts> defences =
          CheckCosts.measure(scheme, each, done -> progress.report("measuring " + scheme, done));
      results.add(
          flood.play(scheme, defences, done -> progress.report("flooding " + scheme, done)));
    }
    return FloodReport.of(flood, results);
  }

  private Trace read(TraceFile file) throws IOException {
    return TraceReader.read(file, done -> progress.report("reading", done));
  }

  private ModeComparison compare(
      Experiment experiment, List<SigningMode> modes, KeySpec key, Timebase clock, boolean stop)
      throws IOException {
    checkArgument(!modes.isEmpty(), "there is no mode to play");
    Costs base = costs.costs(key, done -> progress.report("measuring " + key.algorithm(), done));
    return ModeComparison.play(
        experiment, modes.stream().distinct().toList(), key, base, clock, stop, progress);
  }
}
