package org.splicesig.benchmarks.gateway;

import static java.util.Collections.nCopies;
import static org.splicesig.benchmarks.gateway.Part.report;

import com.google.common.math.Quantiles;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.splicesig.Algorithm;

/**
 * What a token that floods costs another. Idle and flooded rounds take turns, so that the machine's
 * drift falls on both.
 */
final class Neighbours {
  private static final Duration WARM_UP = Duration.ofSeconds(15);
  private static final Duration ROUND = Duration.ofSeconds(6);
  private static final int ROUNDS = 3;

  /** For a flood to build up before a round, or for what it left to be written after one. */
  private static final Duration SETTLE = Duration.ofSeconds(1);

  private static final Duration PAUSE = Duration.ofMillis(5);
  private static final int FLOOD_CONNECTIONS = 32;
  private static final int FLOOD_MESSAGES = 1_000;
  private static final int QUIET_PAGE = 50;

  /** The quiet token's latencies in ms, which include its asking again after a 503. */
  private static final class Latencies {
    final List<Double> sends = new ArrayList<>();
    final List<Double> reads = new ArrayList<>();
    long refused;

    void take(Load send, Load read, Duration duration) throws IOException, InterruptedException {
      for (long start = System.nanoTime(); System.nanoTime() - start < duration.toNanos(); ) {
        sends.add(once(send));
        reads.add(once(read));
      }
    }

    private double once(Load load) throws IOException, InterruptedException {
      Thread.sleep(PAUSE.toMillis());
      RequestTotals one = load.saturate(1);
      refused += one.refused();
      return one.seconds() * 1e3;
    }
  }

  private Neighbours() {}

  static void measure() throws IOException, InterruptedException {
    try (var gateway = new GatewayProcess(Algorithm.ED25519, "")) {
      String busy = gateway.authorization();
      String quiet = gateway.addToken("quiet", "send", "read");
      try (var history = send(gateway, quiet, "history", QUIET_PAGE, 1);
          var send = send(gateway, quiet, "quiet", 1, 1);
          var read = read(gateway, quiet, "history", QUIET_PAGE, 1);
          var bulkSends = send(gateway, busy, "flood", FLOOD_MESSAGES, FLOOD_CONNECTIONS);
          var bigReads = read(gateway, busy, "flood", FLOOD_MESSAGES, FLOOD_CONNECTIONS)) {
        history.saturate(1);
        bulkSends.saturate(1);
        send.saturate(ROUND);
        read.saturate(ROUND);
        var idle = new Latencies();
        var flooded = new Latencies();
        var sent = new RequestTotals();
        var pages = new RequestTotals();
        for (int round = 0; round <= ROUNDS; round++) {
          boolean counts = round > 0;
          Duration duration = counts ? ROUND : WARM_UP;
          FutureTask<RequestTotals> sending = flood(bulkSends, duration);
          FutureTask<RequestTotals> reading = flood(bigReads, duration);
          Thread.sleep(SETTLE.toMillis());
          (counts ? flooded : new Latencies()).take(send, read, duration);
          (counts ? sent : new RequestTotals()).add(sending.get());
          (counts ? pages : new RequestTotals()).add(reading.get());
          Thread.sleep(SETTLE.toMillis());
          (counts ? idle : new Latencies()).take(send, read, ROUND);
        }
        report(
            "neighbours: the flood sent %,.0f messages/s and read %,.0f; the quiet token got %,d 503s",
            sent.rate() * FLOOD_MESSAGES, pages.rate() * FLOOD_MESSAGES, flooded.refused);
        compare("send", idle.sends, flooded.sends);
        compare("read", idle.reads, flooded.reads);
      } catch (ExecutionException e) {
        throw new IOException("the flood failed", e);
      }
    }
  }

  private static FutureTask<RequestTotals> flood(Load load, Duration duration) {
    var flood = new FutureTask<>(() -> load.saturate(SETTLE.plus(duration)));
    new Thread(flood, "flood").start();
    return flood;
  }

  private static Load send(
      GatewayProcess gateway, String token, String conversation, int messages, int connections)
      throws IOException {
    String message =
        "{\"conversation\":\"%s\",\"to\":[],\"text\":\"%s\"}"
            .formatted(conversation, "x".repeat(GatewayProcess.MESSAGE_BYTES));
    String body = "{\"messages\":[" + String.join(",", nCopies(messages, message)) + "]}";
    return new Load(
        gateway.address(), GatewayProcess.post("/v1/messages", token, body), connections);
  }

  /** Reads the newest page, which for the flood is seldom the same twice. */
  private static Load read(
      GatewayProcess gateway, String token, String conversation, int messages, int connections)
      throws IOException {
    String request =
        "GET /v1/messages?conversation=%s&last=%s&limit=%s HTTP/1.1\r\nHost: localhost\r\nAuthorization: %s\r\n\r\n"
            .formatted(conversation, messages, messages, token);
    return new Load(gateway.address(), request, connections);
  }

  private static void compare(String what, List<Double> idle, List<Double> flooded) {
    double before = Quantiles.percentiles().index(99).compute(idle);
    double beside = Quantiles.percentiles().index(99).compute(flooded);
    report(
        "neighbours, %s: p99 %.1f ms idle and %.1f ms beside the flood: %.1f times (target 5); medians %.1f and %.1f ms, of %,d and %,d",
        what,
        before,
        beside,
        beside / before,
        Quantiles.median().compute(idle),
        Quantiles.median().compute(flooded),
        idle.size(),
        flooded.size());
  }
}
