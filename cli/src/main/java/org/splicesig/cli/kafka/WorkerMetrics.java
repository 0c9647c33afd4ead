package org.splicesig.cli.kafka;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.function.LongSupplier;
import org.splicesig.kafka.SigningWorker;
import org.splicesig.kafka.VerifyingWorker;
import org.splicesig.kafka.Worker;

/** A worker's counters, under the gateway's names wherever they mean the same. */
final class WorkerMetrics {
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Worker worker;

  WorkerMetrics(Worker worker, long bufferBytes) {
    this.worker = worker;
    count("records.written", "Records committed to the output", () -> worker.stats().written());
    count("records.rejected", "Records committed as rejected", () -> worker.stats().rejected());
    count("transactions", "Transactions committed", () -> worker.stats().transactions());
    count(
        "transaction.failures",
        "Transactions that failed",
        () -> worker.stats().failedTransactions());
    gauge("kafka.up", "1 while Kafka answers", () -> worker.stats().kafkaUp() ? 1 : 0);
    gauge("partitions", "Input partitions that this worker has", () -> worker.stats().partitions());
    gauge("messages.waiting", "Records read and not committed", () -> worker.stats().pending());
    gauge("memory.used.bytes", "Memory charged to those", () -> worker.stats().heldBytes());
    gauge("memory.limit.bytes", "Memory at which reading pauses", () -> bufferBytes);
    if (worker instanceof SigningWorker signer) {
      count("messages.signed", "Messages signed", () -> signer.queueStats().signed());
      count("root.signatures", "Batches that the key signed", () -> signer.queueStats().batches());
      count(
          "key.failures",
          "Batches for which the key failed",
          () -> signer.queueStats().failedBatches());
      gauge("key.up", "1 while the key signs", () -> isKeyFailing() ? 0 : 1);
    } else if (worker instanceof VerifyingWorker verifier) {
      count("messages.valid", "Records passed on as valid", () -> worker.stats().written());
      count("messages.not.valid", "Records rejected", () -> worker.stats().rejected());
      count("root.checks", "Root signatures checked", () -> verifier.queueStats().rootChecks());
      count("forks", "Forks found", () -> verifier.queueStats().forks());
    }
    new JvmMemoryMetrics().bindTo(registry);
  }

  // Micrometer holds a counter's source weakly, so that is the worker and not the supplier.
  private void count(String name, String help, LongSupplier value) {
    FunctionCounter.builder("splicesig." + name, worker, unused -> (double) value.getAsLong())
        .description(help)
        .register(registry);
  }

  private void gauge(String name, String help, LongSupplier value) {
    Gauge.builder("splicesig." + name, value::getAsLong).description(help).register(registry);
  }

  private boolean isKeyFailing() {
    return worker instanceof SigningWorker signer && signer.queueStats().keyFailing();
  }

  boolean isHealthy() {
    return worker.stats().kafkaUp() && !isKeyFailing();
  }

  String scrape() {
    return registry.scrape();
  }
}
