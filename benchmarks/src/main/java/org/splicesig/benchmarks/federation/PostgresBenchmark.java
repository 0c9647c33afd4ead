package org.splicesig.benchmarks.federation;

import static org.splicesig.benchmarks.gateway.Part.report;

import com.google.common.collect.Lists;
import com.google.common.math.Quantiles;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.splicesig.Algorithm;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.benchmarks.gateway.GatewayProcess;
import org.splicesig.benchmarks.gateway.Part;
import org.splicesig.gateway.GatewayClient;
import org.splicesig.gateway.Letter;
import org.splicesig.gateway.Page;
import org.splicesig.gateway.PageRequest;
import org.splicesig.gateway.Published;

/** Measures the figures of docs/postgres.md. The arguments name the parts to run; none is all. */
public final class PostgresBenchmark {
  private static final String ROOM = "room";
  private static final int SAMPLES = 500;

  private PostgresBenchmark() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    new ScratchSchema().requireSyncs();
    Map<String, Part> parts = new LinkedHashMap<>();
    parts.put("rate", PostgresBenchmark::rate);
    parts.put("latency", PostgresBenchmark::latency);
    parts.put("failover", PostgresBenchmark::failover);
    parts.put("turn", TurnBenchmark::measure);
    Part.run("benchmarks/postgres", parts, arguments);
  }

  private static void rate() throws IOException, InterruptedException {
    SendLoad bulk = FederationBenchmark.BULK;
    List<SendLoad> shapes =
        List.of(
            bulk,
            new SendLoad(bulk.messages(), bulk.connections(), /* ids= */ true),
            new SendLoad(1, 256, /* ids= */ true));
    List<Double> onFiles;
    try (var pair = new LinkedGateways("")) {
      onFiles = rates(pair, shapes);
    }
    try (var sender = new ScratchSchema();
        var receiver = new ScratchSchema();
        var pair = new LinkedGateways("", sender.url(), receiver.url(), List.of())) {
      List<Double> onServer = rates(pair, shapes);
      for (int i = 0; i < shapes.size(); i++) {
        report(
            "rate: %s: %,.0f messages/s on PostgreSQL and %,.0f on SQLite: %.2f (aim 0.5)",
            shapes.get(i), onServer.get(i), onFiles.get(i), onServer.get(i) / onFiles.get(i));
      }
    }
  }

  private static List<Double> rates(LinkedGateways pair, List<SendLoad> shapes)
      throws IOException, InterruptedException {
    pair.flow(shapes.get(0), FederationBenchmark.WARM_UP);
    List<Double> rates = new ArrayList<>();
    for (SendLoad shape : shapes) {
      pair.flow(shape, FederationBenchmark.ROUND.dividedBy(2));
      rates.add(pair.flow(shape, FederationBenchmark.ROUND).rate());
    }
    return rates;
  }

  /** From before the send's request to the end of the waiting reader's answer. */
  private static void latency() throws IOException, InterruptedException {
    try (var schema = new ScratchSchema();
        var one =
            new GatewayProcess(
                "a.example",
                SigningKey.generate(Algorithm.ML_DSA_65),
                "",
                schema.url(),
                List.of(),
                List.of());
        var other = one.another()) {
      GatewayClient sender = one.client();
      GatewayClient reader = other.client();
      PageRequest next = PageRequest.first().waitUpTo(Duration.ofSeconds(30));
      List<Double> millis = new ArrayList<>();
      for (int i = -SAMPLES; i < SAMPLES; i++) {
        CompletableFuture<Page<Published>> waiting = reader.read(ROOM, next).toCompletableFuture();
        Thread.sleep(ThreadLocalRandom.current().nextInt(10, 40));
        long start = System.nanoTime();
        var sent = sender.sendAll(List.of(Letter.of(message(), List.of()))).toCompletableFuture();
        Page<Published> page = waiting.join();
        millis.add((System.nanoTime() - start) / 1e6);
        if (!Lists.transform(page.items(), it -> it.signed().id())
            .equals(Lists.transform(sent.join(), SignedMessage::id))) {
          throw new IOException("the reader did not get just what was sent");
        }
        next = next.after(page.next());
      }
      Map<Integer, Double> at =
          Quantiles.percentiles().indexes(50, 99).compute(millis.subList(SAMPLES, millis.size()));
      report(
          "latency: from a send at one process to a reader at another, p50 %.1f ms and p99 %.1f ms (aim under 50)",
          at.get(50), at.get(99));
    }
  }

  /** The first process has the link, since it was alone when that was made. */
  private static void failover() throws IOException, InterruptedException {
    try (var schema = new ScratchSchema();
        var pair = new LinkedGateways("", schema.url(), null, List.of());
        var survivor = pair.sender.another()) {
      long start = System.nanoTime();
      pair.sender.kill();
      Letter letter = Letter.of(message(), List.of(LinkedGateways.RECEIVER));
      survivor.client().sendAll(List.of(letter)).toCompletableFuture().join();
      PageRequest first = PageRequest.first().waitUpTo(Duration.ofSeconds(50));
      if (pair.receiver.client().read(ROOM, first).toCompletableFuture().join().items().isEmpty()) {
        throw new IOException("the link did not move");
      }
      report(
          "failover: the link carried again %.1f s after its process was killed (aim under 20)",
          (System.nanoTime() - start) / 1e9);
      pair.sender.relaunch();
      pair.sender.awaitListening();
    }
  }

  private static Message message() {
    return Message.of(new byte[GatewayProcess.MESSAGE_BYTES], ROOM);
  }
}
