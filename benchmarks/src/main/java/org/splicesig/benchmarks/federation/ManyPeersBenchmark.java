package org.splicesig.benchmarks.federation;

import static org.splicesig.benchmarks.gateway.Part.report;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.splicesig.Algorithm;
import org.splicesig.Message;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.benchmarks.gateway.GatewayProcess;
import org.splicesig.federation.trust.Peer;
import org.splicesig.gateway.Letter;

/** What peers cost a gateway while it dials them in vain, and has a message queued for each. */
final class ManyPeersBenchmark {
  private static final int PEERS = 2000;

  /** Each peer is dialled several times in this. */
  private static final Duration WATCH = Duration.ofSeconds(15);

  private ManyPeersBenchmark() {}

  static void measure() throws IOException, InterruptedException {
    measure(1);
    measure(PEERS);
  }

  private static void measure(int count) throws IOException, InterruptedException {
    SigningKey key = SigningKey.generate(Algorithm.ML_DSA_65);
    List<VerifyingKey> theirs = List.of(SigningKey.generate(Algorithm.ED25519).verifyingKey());
    try (var shut = new LinkProxy()) {
      List<Peer> peers =
          IntStream.range(0, count)
              .mapToObj(i -> new Peer("peer-" + i + ".example", shut.url(), List.of(), theirs))
              .toList();
      try (var gateway = new GatewayProcess(LinkedGateways.SENDER, key, "", peers)) {
        Letter letter =
            Letter.of(Message.of(new byte[1], "room"), Lists.transform(peers, Peer::origin));
        gateway.client().send(letter).toCompletableFuture().join();
        long threads = 0;
        for (long start = System.nanoTime(); System.nanoTime() - start < WATCH.toNanos(); ) {
          threads = Math.max(threads, Footprint.threadsOf(gateway));
          Thread.sleep(50);
        }
        long start = System.nanoTime();
        int bytes = gateway.get("/metrics").length();
        report(
            "peers: with %,d, the process has up to %d threads, and /metrics has %,d bytes and takes %,.0f ms",
            count, threads, bytes, (System.nanoTime() - start) / 1e6);
      }
    }
  }
}
