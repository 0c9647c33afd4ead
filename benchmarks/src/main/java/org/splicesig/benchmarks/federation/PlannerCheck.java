package org.splicesig.benchmarks.federation;

import static org.splicesig.benchmarks.federation.LinkedGateways.RECEIVER;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.Closer;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;
import org.splicesig.benchmarks.gateway.GatewayProcess;
import org.splicesig.federation.trust.Peer;

/**
 * Holds {@code sim plan} against real gateways, for docs/simulator.md. Each trace is replayed on a
 * gateway of its own, side by side, and all send to one receiver. The status is 1 after a miss.
 */
public final class PlannerCheck {
  /**
   * Seven JVMs share the machine for too short a time to finish compiling, and the optimising
   * compilers' work would be timed as the gateways'.
   */
  static final String[] SMALL_JVM = {"-XX:TieredStopAtLevel=1"};

  private static final double COUNTS_WITHIN = 0.15;
  private static final double LATENCY_WITHIN = 0.30;

  private PlannerCheck() {}

  public static void main(String[] arguments)
      throws IOException, InterruptedException, ExecutionException {
    Path folder = Path.of(System.getProperty("traces"));
    if (!String.join(" ", arguments).matches("((busiest|whole)( [1-9][0-9]{0,3})?)?")) {
      stop("the arguments are busiest or whole, and then 1 to 9999 seconds");
    }
    List<Path> traces =
        Files.isDirectory(folder)
            ? MoreFiles.listFiles(folder).stream()
                .filter(file -> file.toString().endsWith(".csv.gz"))
                .sorted()
                .toList()
            : List.of();
    if (traces.isEmpty()) {
      stop(folder + " has no *.csv.gz; set TRACES to a folder of traces");
    }
    boolean whole = arguments.length > 0 && arguments[0].equals("whole");
    int seconds = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 100;
    List<TraceWindow> windows = new ArrayList<>();
    for (Path trace : traces) {
      TraceWindow all = TraceWindow.read(trace);
      windows.add(whole ? all.squeezedInto(seconds) : all.busiest(seconds));
    }
    boolean met;
    try (Closer parts = Closer.create()) {
      met = check(traces, start(windows, parts));
    }
    System.exit(met ? 0 : 1);
  }

  private static void stop(String cause) {
    System.err.println("benchmarks/planner: " + cause);
    System.exit(2);
  }

  private static List<PlannedGateway> start(List<TraceWindow> windows, Closer parts)
      throws IOException, InterruptedException, ExecutionException {
    Path scratch = Files.createTempDirectory("splicesig-planner");
    parts.register(
        () -> MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE));
    SigningKey receiverKey = SigningKey.generate(Algorithm.ED25519);
    List<Peer> senders = new ArrayList<>();
    List<SlowVault> vaults = new ArrayList<>();
    for (int i = 0; i < windows.size(); i++) {
      vaults.add(parts.register(new SlowVault(PlannedGateway.SIGNING)));
      var keys = List.of(vaults.get(i).key.verifyingKey());
      senders.add(new Peer("s" + i + ".example", null, List.of(), keys));
    }
    // First, so that it is closed after those who dial it.
    GatewayProcess receiver =
        parts.register(new GatewayProcess(RECEIVER, receiverKey, "", senders, SMALL_JVM));
    List<PlannedGateway> gateways = new ArrayList<>();
    for (int i = 0; i < windows.size(); i++) {
      String origin = senders.get(i).origin();
      Path folder = Files.createDirectory(scratch.resolve(origin));
      gateways.add(
          new PlannedGateway(
              origin, vaults.get(i), receiverKey.verifyingKey(), windows.get(i), folder, parts));
    }
    sideBySide(
        gateways,
        gateway -> {
          gateway.warmUp(receiver);
          return gateway;
        });
    return gateways;
  }

  private static boolean check(List<Path> traces, List<PlannedGateway> gateways)
      throws InterruptedException, ExecutionException {
    record Outcome(JsonNode replay, PlannedGateway.Totals used) {}
    List<Outcome> outcomes =
        sideBySide(
            gateways,
            gateway -> {
              PlannedGateway.Totals before = gateway.settle();
              JsonNode replay = gateway.replay();
              return new Outcome(replay, gateway.settle().minus(before));
            });
    System.err.println("benchmarks/planner: all is measured, and the plans come next");
    List<JsonNode> plans = sideBySide(gateways, PlannedGateway::plan);
    boolean met = true;
    for (int i = 0; i < traces.size(); i++) {
      JsonNode plan = plans.get(i);
      JsonNode replay = outcomes.get(i).replay();
      PlannedGateway.Totals used = outcomes.get(i).used();
      System.out.printf(
          Locale.ROOT,
          "%s: %,d messages; the live store grew by %.2f times its backup%n",
          traces.get(i).getFileName(),
          replay.required("messages").asLong(),
          (double) used.live() / used.kept());
      met &=
          compare(
              "root signatures",
              plan.required("root_signatures"),
              (double) used.roots(),
              COUNTS_WITHIN);
      met &=
          compare(
              "bytes on the link",
              plan.required("link_bytes"),
              (double) used.link(),
              COUNTS_WITHIN);
      met &=
          compare("bytes kept", plan.required("kept_bytes"), (double) used.kept(), COUNTS_WITHIN);
      met &=
          compare(
              "p99, ms",
              plan.requiredAt("/latency_ms/p99"),
              replay.requiredAt("/sending/latency_ms/p99").asDouble(),
              LATENCY_WITHIN);
    }
    return met;
  }

  private static boolean compare(String what, JsonNode planned, double measured, double within) {
    double error = planned.asDouble() / measured - 1;
    boolean met = Math.abs(error) <= within;
    System.out.printf(
        Locale.ROOT,
        "  %-18s planned %,12.0f  measured %,12.0f  %+6.1f%%%s%n",
        what,
        planned.asDouble(),
        measured,
        100 * error,
        met ? "" : "  MISSED");
    return met;
  }

  private interface GatewayStep<T> {
    T run(PlannedGateway gateway) throws Exception;
  }

  private static <T> List<T> sideBySide(List<PlannedGateway> gateways, GatewayStep<T> step)
      throws InterruptedException, ExecutionException {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<T> results = new ArrayList<>();
      for (Future<T> result :
          threads.invokeAll(
              gateways.stream().<Callable<T>>map(gateway -> () -> step.run(gateway)).toList())) {
        results.add(result.get());
      }
      return results;
    } finally {
      threads.shutdown();
    }
  }
}
