package org.splicesig.benchmarks.federation;

import static org.splicesig.benchmarks.gateway.Part.report;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.math.Quantiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.splicesig.benchmarks.gateway.Load;
import org.splicesig.gateway.server.GatewayDirectory;

/**
 * A million messages wait in the sender's outbox, then in the receiver's inbox, and are then read.
 *
 * <p>A seal has its holder verify the messages before it at once. So only a backlog that came with
 * no seal still waits when its reader comes, and both kinds are measured.
 *
 * <p>A backlog has only one first page. So each trial serves a new copy of the receiver's
 * directory, all in one JVM, and the two sizes take turns.
 */
final class BacklogBenchmark {
  private static final int SMALL = 1000;
  private static final int LARGE = 1_000_000;
  private static final int FIRST_PAGE = 100;
  private static final int UNTIMED_TRIALS = 2;
  private static final int TRIALS = 9;

  /** Fewer messages than make a gateway seal early. It counts them from its start. */
  private static final int UNSEALED_PER_START = 25_000;

  private final LinkedGateways pair;
  private final SendLoad shape;
  private final Path scratch;

  /** A directory whose store has so many unverified messages, all of one conversation. */
  private record Snapshot(Path directory, String conversation, int messages) {}

  private BacklogBenchmark(LinkedGateways pair, SendLoad shape, Path scratch) {
    this.pair = pair;
    this.shape = shape;
    this.scratch = scratch;
  }

  static void measure(SendLoad shape) throws IOException, InterruptedException {
    Path scratch = Files.createTempDirectory("splicesig-backlog");
    try (var pair = new LinkedGateways(LinkedGateways.PATIENT)) {
      pair.flow(shape, Duration.ofSeconds(10));
      var benchmark = new BacklogBenchmark(pair, shape, scratch);
      benchmark.measureUnsealed();
      benchmark.measureSealed();
    } finally {
      delete(scratch);
    }
  }

  private void measureSealed() throws IOException, InterruptedException {
    String conversation = pair.newConversation();
    pair.send(conversation, shape, LARGE);
    pair.seal();
    requireInOutbox();
    var reader = new CheckingReader(pair.receiver, conversation, shape);
    pair.connect();
    long start = System.nanoTime();
    reader.readTo(LARGE, LinkedGateways.PAGE);
    reader.requireEnd(LARGE);
    pair.awaitSealed(conversation);
    report(
        "backlog, sealed: %,d messages were carried, read and sealed in %.1f s",
        LARGE, secondsSince(start));
  }

  private void requireInOutbox() throws IOException {
    if (pair.sender.counter("outbox_messages") != LARGE) {
      throw new IOException("the backlog is not all in the outbox");
    }
  }

  private void sendUnsealed(Snapshot backlog) throws IOException {
    List<MessageSource> sources = pair.sources(backlog.conversation, shape);
    for (int left = backlog.messages; left > 0; left -= UNSEALED_PER_START) {
      pair.sender.serve(pair.sender.directory());
      try (var load = new Load(pair.sender.address(), sources)) {
        load.saturate(Math.min(left, UNSEALED_PER_START) / shape.messages());
      }
    }
  }

  private void measureUnsealed() throws IOException, InterruptedException {
    var small = new Snapshot(scratch.resolve("small"), pair.newConversation(), SMALL);
    sendUnsealed(small);
    pair.awaitDelivery();
    pair.relay.cut();
    GatewayDirectory.open(pair.receiver.directory()).backUp(small.directory);
    drain(small);

    var large = new Snapshot(scratch.resolve("large"), pair.newConversation(), LARGE);
    sendUnsealed(large);
    requireInOutbox();
    pair.connect();
    long start = System.nanoTime();
    pair.awaitDelivery();
    double carried = secondsSince(start);
    pair.relay.cut();
    GatewayDirectory.open(pair.receiver.directory()).backUp(large.directory);
    double read = drain(large);
    report(
        "backlog, unsealed: %,d messages left the outbox in %.1f s, and were verified and read in %.1f s",
        LARGE, carried, read);

    List<Double> few = new ArrayList<>();
    List<Double> many = new ArrayList<>();
    for (int trial = 0; trial < UNTIMED_TRIALS + TRIALS; trial++) {
      few.add(firstPage(small));
      many.add(firstPage(large));
    }
    report(
        "backlog, unsealed: the first page takes %.1f ms of %,d and %.1f ms of %,d: %.2f times (target 3)",
        1e3 * median(many), LARGE, 1e3 * median(few), SMALL, median(many) / median(few));
  }

  private double drain(Snapshot backlog) throws IOException {
    pair.requireUnverified(backlog.messages);
    var reader = new CheckingReader(pair.receiver, backlog.conversation, shape);
    long start = System.nanoTime();
    reader.readTo(backlog.messages, LinkedGateways.PAGE);
    double seconds = secondsSince(start);
    reader.requireEnd(backlog.messages);
    return seconds;
  }

  private double firstPage(Snapshot backlog) throws IOException {
    Path copy = Files.createDirectory(scratch.resolve("trial"));
    for (Path file : MoreFiles.listFiles(backlog.directory)) {
      // Synced now, or the page's own sync would pay for it.
      try (var copied = FileChannel.open(Files.copy(file, copy.resolve(file.getFileName())))) {
        copied.force(true);
      }
    }
    pair.receiver.serve(copy);
    // Connecting would add the same to both times, and so flatter their ratio.
    new CheckingReader(pair.receiver, "empty", shape).requireEnd(0);
    pair.requireUnverified(backlog.messages);

    var reader = new CheckingReader(pair.receiver, backlog.conversation, shape);
    long start = System.nanoTime();
    int found = reader.page(FIRST_PAGE, 0);
    double seconds = secondsSince(start);
    if (found != FIRST_PAGE) {
      throw new IOException("the first page had " + found + " messages");
    }
    pair.receiver.serve(pair.receiver.directory());
    delete(copy);
    return seconds;
  }

  private static double median(List<Double> trials) {
    return Quantiles.median().compute(trials.subList(UNTIMED_TRIALS, trials.size()));
  }

  private static double secondsSince(long start) {
    return (System.nanoTime() - start) / 1e9;
  }

  private static void delete(Path directory) throws IOException {
    MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
