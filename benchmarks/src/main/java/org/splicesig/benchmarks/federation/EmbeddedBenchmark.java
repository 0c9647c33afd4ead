package org.splicesig.benchmarks.federation;

import static com.google.common.base.Preconditions.checkState;
import static org.splicesig.benchmarks.federation.FederationBenchmark.BULK;
import static org.splicesig.benchmarks.federation.LinkedGateways.RECEIVER;
import static org.splicesig.benchmarks.federation.LinkedGateways.SENDER;
import static org.splicesig.benchmarks.gateway.Part.report;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.Closeable;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.splicesig.Algorithm;
import org.splicesig.Message;
import org.splicesig.SigningKey;
import org.splicesig.benchmarks.gateway.GatewayProcess;
import org.splicesig.federation.Node;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.ReadFrom;
import org.splicesig.netty.NettyLinks;

/** Two nodes in this JVM, linked over loopback, with no routes and no JSON. */
final class EmbeddedBenchmark implements Closeable {
  private static final int MILLION = 1_000_000;
  private static final int MILLIONS = 10;

  /** How many messages may be sent and not yet heard, so that a rate is that of the whole way. */
  private static final int WINDOW = 50_000;

  private final Path directory = Files.createTempDirectory("splicesig-embedded");
  private final Node sender;
  private final Node receiver;
  private int flows;

  private EmbeddedBenchmark() throws IOException {
    SigningKey a = SigningKey.generate(Algorithm.ML_DSA_65);
    SigningKey b = SigningKey.generate(Algorithm.ML_DSA_65);
    var anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    NettyLinks ofSender = NettyLinks.on(anyPort);
    NettyLinks ofReceiver = NettyLinks.on(anyPort);
    sender = Node.builder(SENDER, a).store(directory.resolve("a.db")).transport(ofSender).start();
    receiver =
        Node.builder(RECEIVER, b).store(directory.resolve("b.db")).transport(ofReceiver).start();
    receiver.peers().add(SENDER, ofSender.uri().toString(), a.verifyingKey());
    sender.peers().add(RECEIVER, ofReceiver.uri().toString(), b.verifyingKey());
  }

  static void rates() throws IOException, InterruptedException {
    for (SendLoad shape : List.of(BULK, ShapesBenchmark.MIXED.withoutBundles())) {
      try (var pair = new EmbeddedBenchmark()) {
        pair.flow(shape, MILLION);
        report("embedded: %s: %,.0f messages/s (goal 100,000)", shape, pair.flow(shape, MILLION));
      }
    }
  }

  /** Fills both stores, with an id on each message, and reports on each million. */
  static void growth() throws IOException, InterruptedException {
    var shape = new SendLoad(BULK.messages(), BULK.connections(), /* ids= */ true);
    try (var pair = new EmbeddedBenchmark()) {
      pair.flow(shape, MILLION);
      for (int stored = 1; stored < MILLIONS; stored++) {
        double rate = pair.flow(shape, MILLION);
        System.gc();
        report(
            "growth: from %d to %d million, %,.0f messages/s, and then %.0f MiB of live heap",
            stored,
            stored + 1,
            rate,
            (double) ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed()
                / Flatness.MIB);
      }
    }
  }

  /** Returns the rate at which so many messages are sent and heard, each once and in order. */
  private double flow(SendLoad shape, int messages) throws IOException, InterruptedException {
    String prefix = "room-" + flows++ + ":";
    var inFlight = new Semaphore(shape.connections());
    var unheard = new Semaphore(WINDOW);
    long[] last = new long[shape.conversations()];
    CompletableFuture<Void> subscription =
        receiver
            .messagesUnder(prefix)
            .subscribe(
                ReadFrom.oldest(),
                each -> {
                  long label = each.signed().message().buffer().orElseThrow().getLong();
                  int conversation = shape.conversationOf(label);
                  checkState(label > last[conversation], "message %s is out of order", label);
                  last[conversation] = label;
                  unheard.release();
                });
    long start = System.nanoTime();
    for (long label = 1; label <= messages; label += shape.messages()) {
      await(inFlight, 1, subscription);
      await(unheard, shape.messages(), subscription);
      var unused =
          sender
              .send(drafts(prefix, shape, label))
              .whenComplete(
                  (sent, failure) -> {
                    if (failure != null) {
                      subscription.completeExceptionally(failure);
                    }
                    inFlight.release();
                  });
    }
    await(unheard, WINDOW, subscription);
    double seconds = (System.nanoTime() - start) / 1e9;
    subscription.complete(null);
    return messages / seconds;
  }

  private static void await(Semaphore room, int permits, CompletableFuture<Void> subscription)
      throws IOException, InterruptedException {
    if (subscription.isDone() || !room.tryAcquire(permits, 1, TimeUnit.MINUTES)) {
      subscription.getNow(null); // Throws what has ended it.
      throw new IOException("the messages have stopped");
    }
  }

  private static List<Draft> drafts(String prefix, SendLoad shape, long first) {
    List<Draft> drafts = new ArrayList<>(shape.messages());
    var random = ThreadLocalRandom.current();
    for (long label = first; label < first + shape.messages(); label++) {
      byte[] body = ByteBuffer.allocate(GatewayProcess.MESSAGE_BYTES).putLong(label).array();
      drafts.add(
          new Draft(
              Message.of(body, prefix + shape.suffix(shape.conversationOf(label))),
              List.of(RECEIVER),
              shape.ids() ? new UUID(random.nextLong(), random.nextLong()).toString() : null));
    }
    return drafts;
  }

  @Override
  public void close() throws IOException {
    sender.close();
    receiver.close();
    MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
