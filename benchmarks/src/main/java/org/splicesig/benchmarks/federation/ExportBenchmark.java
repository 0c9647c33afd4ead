package org.splicesig.benchmarks.federation;

import static org.splicesig.benchmarks.gateway.Part.report;

import com.google.common.io.CountingInputStream;
import java.io.IOException;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.splicesig.benchmarks.chat.MadeUpText;
import org.splicesig.benchmarks.gateway.GatewayProcess;

/** Gateways export an archive that is larger than their heaps. One that runs out of heap ends. */
final class ExportBenchmark {
  private static final int MESSAGES = 1_000_000;
  private static final int PER_REQUEST = 1000;
  private static final int HEAP_MIB = 64;

  private ExportBenchmark() {}

  static void measure() throws IOException, InterruptedException {
    try (var pair = new LinkedGateways("", "-Xmx" + HEAP_MIB + "m")) {
      String conversation = pair.newConversation();
      pair.invite(conversation);
      var words = new MadeUpText(new Random(1));
      String opening = "{\"conversation\":\"" + conversation + "\",\"text\":\"";
      for (int sent = 0; sent < MESSAGES; sent += PER_REQUEST) {
        pair.sender.send(
            "/v1/messages?format=bundles",
            Stream.generate(() -> opening + words.sentence() + "\"}")
                .limit(PER_REQUEST)
                .collect(Collectors.joining(",", "{\"messages\":[", "]}")));
      }
      pair.seal();
      pair.awaitSealed(conversation);
      pair.awaitRest();
      export(pair, "sender", pair.sender, conversation);
      export(pair, "receiver", pair.receiver, conversation);
    }
  }

  private static void export(
      LinkedGateways pair, String side, GatewayProcess gateway, String conversation)
      throws IOException {
    long start = System.nanoTime();
    try (var archive =
        new CountingInputStream(gateway.open("/v1/archive?conversation=" + conversation))) {
      pair.requireSealed(archive, MESSAGES);
      report(
          "export, at the %s: %,d messages, %,.0f MB, left a heap of %d MiB and were audited in %.1f s",
          side, MESSAGES, archive.getCount() / 1e6, HEAP_MIB, (System.nanoTime() - start) / 1e9);
    }
  }
}
