package org.splicesig.benchmarks.federation;

import static java.util.Objects.requireNonNull;
import static org.splicesig.benchmarks.gateway.Part.report;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.math.Quantiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.benchmarks.gateway.GatewayProcess;
import org.splicesig.federation.trust.Peer;
import org.splicesig.federation.trust.PeerList;
import org.splicesig.gateway.server.GatewayDirectory;

/**
 * What the length of a history costs: a late joiner's first page, and a page backwards.
 *
 * <p>A gateway joins only once. So each trial serves a new one, all in one JVM, and the two lengths
 * take turns.
 */
final class LateJoinerBenchmark {
  private static final int SHORT = 1000;
  private static final int LONG = 100_000;
  private static final int PAGE = 100;
  private static final int UNTIMED_TRIALS = 4;
  private static final int TRIALS = 9;
  private static final List<Integer> DEPTHS = List.of(1000, 10_000, 50_000, 99_000);
  private static final int ROUNDS_BACK = 200;
  private static final SendLoad SHAPE = new SendLoad(1000, 1, /* ids= */ false);

  private final GatewayProcess inviter;
  private final GatewayProcess joiner;
  private final Peer inviterAsPeer;
  private final Path scratch;
  private int joiners;

  private LateJoinerBenchmark(
      GatewayProcess inviter, GatewayProcess joiner, VerifyingKey key, Path scratch) {
    this.inviter = inviter;
    this.joiner = joiner;
    this.scratch = scratch;
    inviterAsPeer = new Peer(LinkedGateways.SENDER, null, List.of(), List.of(key));
  }

  static void measure() throws IOException, InterruptedException {
    SigningKey key = SigningKey.generate(Algorithm.ML_DSA_65);
    Path scratch = Files.createTempDirectory("splicesig-history");
    try (var inviter = new GatewayProcess(LinkedGateways.SENDER, key, "", List.of());
        var joiner = new GatewayProcess(LinkedGateways.RECEIVER, key, "", List.of())) {
      var benchmark = new LateJoinerBenchmark(inviter, joiner, key.verifyingKey(), scratch);
      benchmark.write(SHORT);
      benchmark.write(LONG);
      benchmark.joinLate();
      benchmark.pageBackwards();
    } finally {
      MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private static String conversation(int length) {
    return "history-" + length;
  }

  private static String label(long number) {
    return MessageSource.TEXT + HexFormat.of().toHexDigits(number);
  }

  private void write(int length) {
    String opening = "{\"conversation\":\"" + conversation(length) + "\",\"to\":[],";
    for (int first = 0; first < length; first += SHAPE.messages()) {
      inviter.send(
          "/v1/messages?format=bundles",
          IntStream.range(first, first + SHAPE.messages())
              .mapToObj(number -> opening + label(number) + MessageSource.FILLER + "}")
              .collect(Collectors.joining(",", "{\"messages\":[", "]}")));
    }
  }

  private void joinLate() throws IOException, InterruptedException {
    List<Double> few = new ArrayList<>();
    List<Double> many = new ArrayList<>();
    for (int trial = 0; trial < UNTIMED_TRIALS + TRIALS; trial++) {
      few.add(firstPage(SHORT, /* readAll= */ true));
      many.add(firstPage(LONG, /* readAll= */ trial == 0));
    }
    double shorter = Quantiles.median().compute(few.subList(UNTIMED_TRIALS, few.size()));
    double longer = Quantiles.median().compute(many.subList(UNTIMED_TRIALS, many.size()));
    report(
        "joiner: the first page takes %.1f ms of %,d and %.1f ms of %,d: %.2f times (target 3)",
        longer, LONG, shorter, SHORT, longer / shorter);
  }

  /** Returns the ms from the invitation to the last message of the page. */
  private double firstPage(int length, boolean readAll) throws IOException, InterruptedException {
    String origin = linkNewJoiner();
    new CheckingReader(joiner, "empty", SHAPE).requireEnd(0); // This connects.
    var reader = new CheckingReader(joiner, conversation(length), SHAPE);
    long start = System.nanoTime();
    inviter.send(
        "/v1/members",
        "{\"conversation\":\"%s\",\"add\":[\"%s\"],\"history\":true}"
            .formatted(conversation(length), origin));
    reader.readTo(PAGE, PAGE);
    double millis = (System.nanoTime() - start) / 1e6;
    if (readAll) {
      reader.readTo(length, LinkedGateways.PAGE);
      reader.requireEnd(length);
    }
    // So that nothing of this trial runs on into the next.
    LinkedGateways.await(
        "the history to go", () -> inviter.status().contains("\"outbox_messages\":0,"));
    return millis;
  }

  private String linkNewJoiner() throws IOException, InterruptedException {
    String origin = "joiner-" + joiners++ + ".example";
    SigningKey key = SigningKey.generate(Algorithm.ML_DSA_65);
    Path directory = scratch.resolve(origin);
    GatewayDirectory.create(directory, origin, "127.0.0.1:0", key)
        .trust()
        .changePeers(none -> new PeerList(List.of(inviterAsPeer), List.of()));
    Files.copy(
        joiner.directory().resolve("tokens.json"),
        directory.resolve("tokens.json"),
        StandardCopyOption.REPLACE_EXISTING);
    joiner.serve(directory);
    var peer = new Peer(origin, joiner.uri().toString(), List.of(), List.of(key.verifyingKey()));
    GatewayDirectory.open(inviter.directory())
        .trust()
        .changePeers(earlier -> new PeerList(List.of(peer), List.of()));
    LinkedGateways.await(
        "the link to open",
        () -> {
          String status = inviter.status();
          return status.contains(origin) && status.contains("\"outgoing\":{\"up\":true");
        });
    return origin;
  }

  private void pageBackwards() throws IOException {
    String pages = "/v1/messages?conversation=" + conversation(LONG);
    Map<Integer, String> cursors = new HashMap<>();
    String from = "&last=" + SHAPE.messages();
    for (int depth = SHAPE.messages(); depth < LONG; depth += SHAPE.messages()) {
      String cursor =
          JsonText.first(
              inviter.get(pages + "&format=bundles&limit=" + SHAPE.messages() + from), "previous");
      cursors.put(depth, cursor);
      from = "&before=" + cursor;
    }
    Map<Integer, List<Double>> times = Maps.toMap(DEPTHS, depth -> new ArrayList<>());
    for (int round = 0; round < 2 * ROUNDS_BACK; round++) {
      for (int depth : DEPTHS) {
        long start = System.nanoTime();
        String page = inviter.get(pages + "&limit=" + PAGE + "&before=" + cursors.get(depth));
        requireNonNull(times.get(depth)).add((System.nanoTime() - start) / 1e6);
        if (!page.contains(label(LONG - depth - PAGE)) || !page.contains(label(LONG - depth - 1))) {
          throw new IOException("the page at a depth of " + depth + " has other messages");
        }
      }
    }
    List<Double> medians =
        times.values().stream()
            .map(all -> Quantiles.median().compute(all.subList(ROUNDS_BACK, all.size())))
            .toList();
    report(
        "joiner: a page backwards takes %s ms at depths of %s: the slowest %.2f times the fastest (target 2)",
        Lists.transform(medians, millis -> Math.round(100 * millis) / 100.0),
        DEPTHS,
        Collections.max(medians) / Collections.min(medians));
  }
}
