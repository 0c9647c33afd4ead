package org.splicesig.benchmarks.federation;

import static org.splicesig.benchmarks.gateway.Part.report;

import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.splicesig.benchmarks.federation.LinkedGateways.Flow;
import org.splicesig.benchmarks.gateway.GatewayProcess;
import org.splicesig.benchmarks.gateway.Part;

/** Measures the figures of docs/federation.md. The arguments name the parts to run; none is all. */
public final class FederationBenchmark {
  /** Two compilers share two busy cores with the load, and take about this long. */
  static final Duration WARM_UP = Duration.ofSeconds(60);

  static final Duration ROUND = Duration.ofSeconds(10);
  private static final Duration DELAY = Duration.ofMillis(300);
  static final SendLoad BULK = new SendLoad(100, 64, /* ids= */ false);

  private FederationBenchmark() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Map<String, Part> parts = new LinkedHashMap<>();
    parts.put("mixed", () -> ShapesBenchmark.compare("mixed", ShapesBenchmark.MIXED, "target 5"));
    parts.put(
        "single",
        () ->
            ShapesBenchmark.compare(
                "single", ShapesBenchmark.SINGLE, "target 1.5, under 64 bytes"));
    parts.put("bulk", () -> ShapesBenchmark.compare("bulk", BULK, "no target"));
    parts.put("idle", ShapesBenchmark::idle);
    parts.put("embedded", EmbeddedBenchmark::rates);
    parts.put("growth", EmbeddedBenchmark::growth);
    parts.put("rate", FederationBenchmark::rate);
    parts.put("lazy", FederationBenchmark::lazy);
    parts.put("backlog", () -> BacklogBenchmark.measure(BULK));
    parts.put("fanout", FanOutBenchmark::measure);
    parts.put("joiner", LateJoinerBenchmark::measure);
    parts.put("bundles", FederationBenchmark::bundles);
    parts.put("peers", ManyPeersBenchmark::measure);
    Part.run("benchmarks/federation", parts, arguments);
  }

  private static void rate() throws IOException, InterruptedException {
    Flow near = Flow.NONE;
    Flow far = Flow.NONE;
    try (var pair = new LinkedGateways("")) {
      pair.flow(BULK, WARM_UP);
      // They take turns, so that the machine's drift and the stores' growth fall on both.
      for (boolean delayed : new boolean[] {false, true, true, false}) {
        pair.relay.delayEachWay(delayed ? DELAY : Duration.ZERO);
        Flow flow = pair.flow(BULK, ROUND.dividedBy(2));
        near = delayed ? near : near.plus(flow);
        far = delayed ? far.plus(flow) : far;
      }
    }
    describe("rate, spliced", BULK, near);
    describe("rate, with " + DELAY.toMillis() + " ms each way", BULK, far);
    // One root signature at a time is all that it does, so a few requests keep it busy.
    var few = new SendLoad(BULK.messages(), 4, /* ids= */ false);
    Flow simple;
    try (var pair = new LinkedGateways("mode = 'simple'")) {
      pair.flow(few, WARM_UP);
      simple = pair.flow(few, ROUND);
    }
    describe("rate, simple", few, simple);
    report(
        "rate: %,.0f messages/s (aim 20,000); %.0f times simple (target 10); %.1f bytes of signature (target under 64); with delay %.2f of loopback (target 0.5)",
        near.rate(), near.rate() / simple.rate(), near.overhead(), far.rate() / near.rate());
  }

  private static void describe(String part, SendLoad shape, Flow flow) {
    report(
        "%s: %s: %,.0f messages/s, %,d to a batch, %,.1f bytes on the link beside each body; the reader ended %.1f s behind",
        part,
        shape,
        flow.rate(),
        flow.messages() / flow.batches(),
        flow.overhead(),
        flow.lagSeconds());
  }

  private static void bundles() throws IOException, InterruptedException {
    int messages = LinkedGateways.PAGE;
    try (var pair = new LinkedGateways("")) {
      // With one request in flight each is a batch, which is the most roots that the page can have.
      var shape = new SendLoad(BULK.messages(), 1, /* ids= */ false);
      String conversation = pair.newConversation();
      pair.send(conversation, shape, messages);
      new CheckingReader(pair.receiver, conversation, shape).readTo(messages, messages);
      String page = "/v1/messages?conversation=" + conversation + "&limit=" + messages;
      report(
          "bundles: a page of %,d has %.0f bytes beside each body (target under 200), and %,.0f in the default format",
          messages,
          besideEachBody(pair.receiver.get(page + "&format=bundles"), messages),
          besideEachBody(pair.receiver.get(page), messages));
    }
  }

  private static double besideEachBody(String page, int messages) throws IOException {
    long found = JsonText.count(page, MessageSource.TEXT);
    if (found != messages) {
      throw new IOException("the page had " + found + " messages, not " + messages);
    }
    return (double) page.length() / messages - GatewayProcess.MESSAGE_BYTES;
  }

  /** With one request in flight, each is a batch. */
  private static void lazy() throws IOException, InterruptedException {
    var shape = new SendLoad(10, 1, /* ids= */ false);
    int messages = 10_000;
    try (var pair = new LinkedGateways(LinkedGateways.PATIENT)) {
      String conversation = pair.newConversation();
      long before = pair.sender.counter("root_signatures");
      pair.send(conversation, shape, messages);
      long batches = pair.sender.counter("root_signatures") - before;
      pair.awaitDelivery();
      pair.requireUnverified(messages);
      var reader = new CheckingReader(pair.receiver, conversation, shape);
      reader.readTo(messages, 100);
      reader.requireEnd(messages);
      report(
          "lazy: %,d messages in %,d batches cost %d root checks (target 10)",
          messages, batches, pair.receiver.counter("root_checks"));
    }
  }
}
