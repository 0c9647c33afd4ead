package org.splicesig.benchmarks.gateway;

import static org.splicesig.benchmarks.gateway.Part.report;

import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.splicesig.Algorithm;

/** Measures the figures of docs/gateway.md. The arguments name the parts to run; none is all. */
public final class GatewayBenchmark {
  /** On two busy cores the compiler takes about this long to finish. */
  private static final Duration WARM_UP = Duration.ofSeconds(20);

  private static final Duration ROUND = Duration.ofSeconds(3);
  private static final int ROUNDS = 3;
  private static final int MESSAGES = 100;
  private static final int CONNECTIONS = 64;

  private GatewayBenchmark() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Map<String, Part> parts = new LinkedHashMap<>();
    parts.put("single", GatewayBenchmark::single);
    parts.put("metered", GatewayBenchmark::metered);
    parts.put("simple", GatewayBenchmark::simple);
    parts.put("overload", () -> overload(Algorithm.ED25519));
    parts.put("overload-ml-dsa", () -> overload(Algorithm.ML_DSA_65));
    parts.put("neighbours", Neighbours::measure);
    Part.run("benchmarks/gateway", parts, arguments);
  }

  /** The two routes take turns, so that the machine's drift falls on both. */
  private static void single() throws IOException {
    try (var gateway = new GatewayProcess(Algorithm.ED25519, "");
        var health = new Load(gateway.address(), gateway.healthRequest(), 256);
        var sign = new Load(gateway.address(), gateway.signRequest(1), 256)) {
      sign.saturate(WARM_UP);
      health.saturate(ROUND);
      sign.saturate(ROUND);
      var checked = new RequestTotals();
      var signed = new RequestTotals();
      for (int round = 0; round < ROUNDS; round++) {
        checked.add(health.saturate(ROUND));
        signed.add(sign.saturate(ROUND));
      }
      report(
          "single: /v1/sign %,.0f requests/s, /healthz %,.0f: %.2f of it (target 0.5)",
          signed.rate(), checked.rate(), signed.rate() / checked.rate());
    }
  }

  private static void metered() throws IOException {
    try (var gateway = new GatewayProcess(Algorithm.ED25519, "key.max_signatures_per_second = 10");
        var load = new Load(gateway.address(), gateway.signRequest(MESSAGES), CONNECTIONS)) {
      load.saturate(ROUND);
      long before = gateway.counter("root_signatures");
      RequestTotals tally = load.saturate(ROUND.multipliedBy(ROUNDS));
      long roots = gateway.counter("root_signatures") - before;
      report(
          "metered: %,d messages a root signature (target 2,000), %.1f roots/s, p99 %.0f ms (target under 300)",
          tally.served() * MESSAGES / roots, roots / tally.seconds(), tally.p99Millis());
    }
  }

  private static void simple() throws IOException {
    double spliced = messageRate("spliced", CONNECTIONS);
    // One root signature at a time is all that it does, so a few requests keep it busy.
    double simple = messageRate("simple", 4);
    report(
        "simple: ML-DSA-65 spliced %,.0f messages/s, simple %,.0f: %.0f times (target 10)",
        spliced, simple, spliced / simple);
  }

  private static double messageRate(String mode, int connections) throws IOException {
    try (var gateway = new GatewayProcess(Algorithm.ML_DSA_65, "mode = '" + mode + "'")) {
      return capacity(gateway, connections, WARM_UP) * MESSAGES;
    }
  }

  private static double capacity(GatewayProcess gateway, int connections, Duration warmUp)
      throws IOException {
    try (var load = new Load(gateway.address(), gateway.signRequest(MESSAGES), connections)) {
      load.saturate(warmUp);
      return load.saturate(ROUND.multipliedBy(ROUNDS)).rate();
    }
  }

  private static void overload(Algorithm algorithm) throws IOException {
    try (var gateway = new GatewayProcess(algorithm, "")) {
      double capacity =
          Math.max(
              capacity(gateway, 2 * CONNECTIONS, WARM_UP), capacity(gateway, CONNECTIONS, ROUND));
      long before = gateway.counter("messages");
      RequestTotals tally;
      try (var load = new Load(gateway.address(), gateway.signRequest(MESSAGES), 1_800)) {
        tally = load.offer(2 * capacity, Duration.ofMinutes(1));
      }
      if (gateway.counter("messages") - before != tally.served() * MESSAGES) {
        throw new IOException("the gateway signed another number of messages than it answered");
      }
      report(
          "overload, %s: capacity %,.0f requests/s; sent %.2f times that; served %.0f%% of it (target 80%%), p99 %.0f ms; %,d answered 200 and %,d 503, of %,d sent",
          algorithm,
          capacity,
          tally.sent() / tally.seconds() / capacity,
          100 * tally.rate() / capacity,
          tally.p99Millis(),
          tally.served(),
          tally.refused(),
          tally.sent());
    }
  }
}
