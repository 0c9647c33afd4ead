package org.splicesig.benchmarks.federation;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.splicesig.benchmarks.gateway.Part.report;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.math.Quantiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.splicesig.Algorithm;
import org.splicesig.Message;
import org.splicesig.SigningKey;
import org.splicesig.benchmarks.chat.MadeUpText;
import org.splicesig.federation.Node;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.NodeStatus;
import org.splicesig.federation.transport.MemoryNetwork;

/**
 * What it costs an embedded node to seal all again under a new key. Sends use the key too, so one
 * rotation counts its operations, and a second has sends beside it.
 */
final class ResealBenchmark {
  private static final int CONVERSATIONS = 10_000;
  private static final int LENGTH = 100;
  private static final int CONVERSATIONS_PER_SEND = 10;
  private static final int IDLE_SENDS = 1000;

  /** Each conversation has the whole sequence and the peer's, of one block each. */
  private static final int SEALS = 2 * CONVERSATIONS;

  private final Node node;
  private final MadeUpText words = new MadeUpText(new Random(1));

  private ResealBenchmark(Node node) {
    this.node = node;
  }

  static void measure() throws IOException, InterruptedException {
    Path scratch = Files.createTempDirectory("splicesig-reseal");
    try (Node node =
        Node.builder(LinkedGateways.SENDER, newKey())
            .store(scratch.resolve("store.db"))
            .transport(new MemoryNetwork().at("https://" + LinkedGateways.SENDER))
            .start()) {
      node.peers()
          .add(
              LinkedGateways.RECEIVER,
              "https://" + LinkedGateways.RECEIVER,
              newKey().verifyingKey());
      var benchmark = new ResealBenchmark(node);
      benchmark.write();
      benchmark.rotateAlone();
      benchmark.rotateWhileSending();
    } finally {
      MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private static SigningKey newKey() {
    return SigningKey.generate(Algorithm.ML_DSA_65);
  }

  private Draft draft(String conversation) {
    return Draft.of(
        Message.of(words.sentence().getBytes(US_ASCII), conversation), LinkedGateways.RECEIVER);
  }

  private void write() {
    for (int first = 0; first < CONVERSATIONS; first += CONVERSATIONS_PER_SEND) {
      List<Draft> drafts =
          IntStream.range(first * LENGTH, (first + CONVERSATIONS_PER_SEND) * LENGTH)
              .mapToObj(number -> draft("room-" + number / LENGTH))
              .toList();
      node.send(drafts).toCompletableFuture().join();
    }
    node.seal().toCompletableFuture().join();
  }

  private void rotateAlone() throws IOException, InterruptedException {
    NodeStatus before = node.status();
    long start = System.nanoTime();
    node.keys().rotate(newKey());
    LinkedGateways.await("the new seals", () -> node.status().seals() >= before.seals() + SEALS);
    double seconds = (System.nanoTime() - start) / 1e9;
    node.seal().toCompletableFuture().join();
    NodeStatus after = node.status();
    checkState(after.seals() == before.seals() + SEALS, "more than %s seals were due", SEALS);
    report(
        "reseal: %,d messages in %,d conversations take %d operations of the keys (target under 100), and %.1f s",
        CONVERSATIONS * LENGTH,
        CONVERSATIONS,
        after.rootSignatures() - before.rootSignatures(),
        seconds);
  }

  private void rotateWhileSending() {
    List<Double> idle = new ArrayList<>();
    for (int i = 0; i < IDLE_SENDS; i++) {
      idle.add(timeSend());
    }
    long end = node.status().seals() + SEALS;
    long deadline = System.nanoTime() + Duration.ofMinutes(5).toNanos();
    node.keys().rotate(newKey());
    List<Double> busy = new ArrayList<>();
    do {
      checkState(System.nanoTime() - deadline < 0, "the sends have kept the seals waiting");
      busy.add(timeSend());
    } while (node.status().seals() < end);
    report(
        "reseal: %,d sends beside it take %.1f ms in the median and %,.0f ms at most, against %.1f and %,.0f ms idle",
        busy.size(),
        Quantiles.median().compute(busy),
        Collections.max(busy),
        Quantiles.median().compute(idle),
        Collections.max(idle));
  }

  /** Returns how many ms it took. */
  private double timeSend() {
    long start = System.nanoTime();
    node.send(List.of(draft("news"))).toCompletableFuture().join();
    return (System.nanoTime() - start) / 1e6;
  }
}
