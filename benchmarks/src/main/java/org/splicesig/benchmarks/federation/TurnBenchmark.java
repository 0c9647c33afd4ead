package org.splicesig.benchmarks.federation;

import static org.splicesig.benchmarks.gateway.Part.report;

import com.google.common.base.Stopwatch;
import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.splicesig.Algorithm;
import org.splicesig.Message;
import org.splicesig.SigningKey;
import org.splicesig.benchmarks.gateway.GatewayProcess;
import org.splicesig.federation.MessageStream;
import org.splicesig.federation.Node;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.Excerpt;
import org.splicesig.federation.model.PublishedBundle;
import org.splicesig.federation.model.ReadFrom;
import org.splicesig.federation.transport.MemoryNetwork;

/**
 * Measures for how long a batch keeps the turn to write, at its sender and at its receiver. An
 * origin's writes take turns, so this is what bounds it, however many processes and cores it has.
 */
final class TurnBenchmark {
  private static final Duration ROUND = Duration.ofSeconds(4);

  private TurnBenchmark() {}

  static void measure() throws IOException {
    measure(1, 1);
    measure(100, 1);
    measure(1000, 1);
    measure(100, 100);
  }

  /** Each shape has stores of its own, so that none pays for the sealing of another. */
  private static void measure(int messages, int conversations) throws IOException {
    try (var sending = new ScratchSchema();
        var receiving = new ScratchSchema();
        var pool = new HikariDataSource()) {
      pool.setJdbcUrl(sending.url());
      pool.setPassword(ScratchSchema.password());
      var network = new MemoryNetwork();
      var atSender = new TurnClock();
      var atReceiver = new TurnClock();
      try (Node a = start("a", network, atSender.watch(pool), sending);
          Node b = start("b", network, atReceiver.watch(pool), receiving)) {
        a.peers().add("b", "https://b", b.keys().signing());
        b.peers().add("a", null, a.keys().signing());

        exchange(a, b, messages, conversations);
        atSender.reset();
        atReceiver.reset();
        int batches = exchange(a, b, messages, conversations);
        report(
            "turn: a batch of %,d with ids, in %d conversations: %s at its sender, and %s at its receiver",
            messages, conversations, atSender.describe(batches), atReceiver.describe(batches));
      }
    }
  }

  private static Node start(
      String origin, MemoryNetwork network, DataSource source, ScratchSchema schema)
      throws IOException {
    return Node.builder(origin, SigningKey.generate(Algorithm.ML_DSA_65))
        .store(source, schema.name)
        .transport(network.at("https://" + origin))
        .start();
  }

  /** Sends one batch at a time, each once the last has been read, and returns how many. */
  private static int exchange(Node from, Node to, int messages, int conversations) {
    MessageStream all = to.messagesUnder("");
    Cursor after = all.read(ReadFrom.last(0), 1).toCompletableFuture().join().next();
    int batches = 0;
    for (Stopwatch time = Stopwatch.createStarted();
        time.elapsed().compareTo(ROUND) < 0;
        batches++) {
      from.send(
              IntStream.range(0, messages)
                  .mapToObj(i -> draft("room-" + i % conversations))
                  .toList())
          .toCompletableFuture()
          .join();
      for (int read = 0; read < messages; ) {
        Excerpt page =
            all.read(ReadFrom.after(after), messages, new CompletableFuture<>())
                .toCompletableFuture()
                .join();
        for (PublishedBundle bundle : page.bundles()) {
          read += bundle.ids().size();
        }
        after = page.next();
      }
    }
    return batches;
  }

  private static Draft draft(String conversation) {
    byte[] body = new byte[GatewayProcess.MESSAGE_BYTES];
    ThreadLocalRandom.current().nextBytes(body);
    return new Draft(Message.of(body, conversation), List.of("b"), UUID.randomUUID().toString());
  }
}
