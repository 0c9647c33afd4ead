package org.splicesig.gateway.internal.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.splicesig.netty.internal.http.Reply;

/** {@code GET /metrics}: the node's meters and the server's. No label holds what a client chose. */
public final class Metrics {
  private static final Duration[] BUCKETS =
      IntStream.of(1, 5, 10, 25, 50, 100, 250, 500, 1_000, 2_500, 10_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private record Outcome(String route, int status) {}

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Map<Outcome, Timer> timers = new ConcurrentHashMap<>();

  public Metrics() {
    new JvmMemoryMetrics().bindTo(registry);
  }

  public MeterRegistry registry() {
    return registry;
  }

  public void gauge(String name, String help, Supplier<Number> value) {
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
    return Reply.of(
        200, "text/plain; version=0.0.4; charset=utf-8", registry.scrape().getBytes(UTF_8));
  }
}
