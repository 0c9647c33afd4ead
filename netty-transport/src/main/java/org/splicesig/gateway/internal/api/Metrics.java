package org.splicesig.gateway.internal.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.splicesig.VerifyQueue;
import org.splicesig.gateway.internal.federation.Publisher;
import org.splicesig.gateway.internal.http.Memory;
import org.splicesig.gateway.internal.http.Reply;
import org.splicesig.gateway.internal.server.Contents;
import org.splicesig.gateway.internal.server.Federation;
import org.splicesig.gateway.internal.server.Signer;

/** {@code GET /metrics}. No label holds anything that a client chose. */
public final class Metrics {
  private static final Duration[] BUCKETS =
      IntStream.of(1, 5, 10, 25, 50, 100, 250, 500, 1_000, 2_500, 10_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private record Outcome(String route, int status) {}

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Map<Outcome, Timer> timers = new ConcurrentHashMap<>();

  private final PeerMetrics peers;

  public Metrics(
      Signer signer,
      VerifyQueue verifier,
      Memory memory,
      Contents contents,
      Federation federation) {
    peers = new PeerMetrics(registry, federation.services);
    Publisher publisher = federation.publisher;
    count("messages.signed", "Messages signed for clients", signer, Signer::signed);
    count("root.signatures", "Batches that the key signed", signer, Signer::rootSignatures);
    count("key.failures", "Batches for which the key failed", signer, Signer::failedBatches);
    count("messages.valid", "Messages verified as valid", verifier, v -> v.stats().valid());
    count(
        "messages.not.valid",
        "Signatures with another verdict",
        verifier,
        v -> v.stats().notValid());
    count(
        "root.checks",
        "Root signatures checked",
        verifier,
        v -> v.stats().rootChecks() + publisher.stats().rootChecks());
    count("messages.published", "Peers' messages published", publisher, Publisher::published);
    count("forks", "Forks found", verifier, v -> v.stats().forks() + publisher.stats().forks());
    gauge("messages.waiting", "Messages waiting for the key", signer::waiting);
    gauge("key.up", "1 while the key signs", () -> signer.status().failure().isEmpty() ? 1 : 0);
    gauge(
        "disk.up",
        "1 while the directory can be read and the store written",
        () -> federation.diskFaults().isEmpty() ? 1 : 0);
    gauge("disk.free.bytes", "Free space beside the directory", contents::freeBytes);
    gauge("memory.used.bytes", "Memory charged to requests", memory::used);
    gauge("memory.limit.bytes", "Memory allowed for requests", memory::limit);
    new JvmMemoryMetrics().bindTo(registry);
  }

  public void countConnections(Supplier<Number> open) {
    gauge("connections", "Open connections", open);
  }

  private <T> void count(String name, String help, T source, ToDoubleFunction<T> value) {
    FunctionCounter.builder("splicesig." + name, source, value)
        .description(help)
        .register(registry);
  }

  private void gauge(String name, String help, Supplier<Number> value) {
    Gauge.builder("splicesig." + name, value).description(help).register(registry);
  }

  void record(String route, int status, long nanos) {
    timers.computeIfAbsent(new Outcome(route, status), this::timer).record(nanos, NANOSECONDS);
  }

  private Timer timer(Outcome outcome) {
    return Timer.builder("splicesig.requests")
        .description("From the head of a request to the start of its answer")
        .tag("route", outcome.route())
        .tag("status", Integer.toString(outcome.status()))
        .serviceLevelObjectives(BUCKETS)
        .register(registry);
  }

  Reply scrape() {
    peers.refresh();
    return Reply.of(
        200, "text/plain; version=0.0.4; charset=utf-8", registry.scrape().getBytes(UTF_8));
  }

  public void close() {
    registry.close();
  }
}
