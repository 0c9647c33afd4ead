package org.splicesig.benchmarks.federation;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.splicesig.benchmarks.gateway.Part.report;

import com.google.common.math.Quantiles;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.benchmarks.gateway.GatewayProcess;
import org.splicesig.federation.trust.Peer;

/**
 * What a large body for many peers costs its sender: on the disk, and in other sends' time. The
 * peers are down, so all are still owed it.
 */
final class FanOutBenchmark {
  private static final int PEERS = 200;
  private static final int BODY_BYTES = 1 << 20;
  private static final int UNTIMED_TRIALS = 2;
  private static final int TRIALS = 5;
  private static final int IDLE_SENDS = 500;
  private static final List<String> ORIGINS =
      IntStream.range(0, PEERS).mapToObj(i -> "peer-" + i + ".example").toList();

  private FanOutBenchmark() {}

  static void measure() throws IOException {
    SigningKey key = SigningKey.generate(Algorithm.ML_DSA_65);
    List<VerifyingKey> theirs = List.of(SigningKey.generate(Algorithm.ED25519).verifyingKey());
    try (var shut = new LinkProxy();
        var sender =
            new GatewayProcess(
                LinkedGateways.SENDER,
                key,
                "",
                ORIGINS.stream()
                    .map(origin -> new Peer(origin, shut.url(), List.of(), theirs))
                    .toList())) {
      long before = storeBytes(sender);
      for (int trial = 0; trial < UNTIMED_TRIALS; trial++) {
        sendToAll(sender);
      }
      double times = (double) (storeBytes(sender) - before) / UNTIMED_TRIALS / BODY_BYTES;

      List<Double> idle = new ArrayList<>();
      for (int i = 0; i < 2 * IDLE_SENDS; i++) {
        idle.add(smallSend(sender));
      }
      List<Double> longest = new ArrayList<>();
      List<Double> lengths = new ArrayList<>();
      for (int trial = 0; trial < TRIALS; trial++) {
        long start = System.nanoTime();
        CompletableFuture<Void> large =
            CompletableFuture.runAsync(() -> sendToAll(sender), task -> new Thread(task).start());
        double slowest = 0;
        do {
          slowest = Math.max(slowest, smallSend(sender));
        } while (!large.isDone());
        large.join();
        longest.add(slowest);
        lengths.add((System.nanoTime() - start) / 1e6);
      }
      report(
          "fanout, %d peers: 1 MiB takes %.3f times its size on disk (target under 1.1) and is answered in %,.0f ms; the slowest send beside it takes %.1f ms, against %.1f ms idle",
          PEERS,
          times,
          Quantiles.median().compute(lengths),
          Quantiles.median().compute(longest),
          Quantiles.median().compute(idle.subList(IDLE_SENDS, idle.size())));
    }
  }

  /** Restarts the gateway first, which moves its write-ahead log into the file. */
  private static long storeBytes(GatewayProcess gateway) throws IOException {
    gateway.serve(gateway.directory());
    return Files.size(gateway.directory().resolve("store.db"));
  }

  /** Fails unless every receipt is queued. */
  private static void sendToAll(GatewayProcess sender) {
    String reply =
        sender.send(
            "/v1/messages?format=bundles",
            "{\"messages\":[{\"conversation\":\"large\",\"to\":[\"%s\"],\"text\":\"%s\"}]}"
                .formatted(String.join("\",\"", ORIGINS), "x".repeat(BODY_BYTES)));
    String receipts =
        sender.get(
            "/v1/receipts?conversation=large&leaf=%s"
                .formatted(URLEncoder.encode(JsonText.first(reply, "leaf"), US_ASCII)));
    checkState(JsonText.count(receipts, "\"queued\"") == PEERS, "the receipts are %s", receipts);
  }

  /** Returns how many ms it took. */
  private static double smallSend(GatewayProcess sender) {
    long start = System.nanoTime();
    sender.send(
        "/v1/messages", "{\"messages\":[{\"conversation\":\"small\",\"to\":[],\"text\":\"x\"}]}");
    return (System.nanoTime() - start) / 1e6;
  }
}
