package org.splicesig.spring.internal;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.splicesig.SignQueue;
import org.splicesig.VerifyQueue;

/** The meters of the signer and the verifier. A node registers its own. */
public record QueueMeters(@Nullable SignQueue signer, @Nullable VerifyQueue verifier)
    implements MeterBinder {
  @Override
  public void bindTo(MeterRegistry registry) {
    if (signer != null) {
      var meters = new Family<>(registry, "splicesig.signer.", signer);
      meters.count("signed", "Messages signed", it -> it.stats().signed());
      meters.count("failed", "Messages whose batch failed", it -> it.stats().failed());
      meters.count("batches", "Batches that the key signed", it -> it.stats().batches());
      meters.gauge("pending", "Messages waiting for the key", it -> it.stats().pending());
    }
    if (verifier != null) {
      var meters = new Family<>(registry, "splicesig.verifier.", verifier);
      meters.count("valid", "Messages verified as valid", it -> it.stats().valid());
      meters.count("not.valid", "Messages with another verdict", it -> it.stats().notValid());
      meters.count("root.checks", "Root signatures checked", it -> it.stats().rootChecks());
      meters.count("forks", "Forks found", it -> it.stats().forks());
      meters.gauge("pending", "Messages with no verdict yet", it -> it.stats().pending());
    }
  }

  private record Family<Q>(MeterRegistry registry, String prefix, Q queue) {
    void count(String name, String help, ToDoubleFunction<Q> value) {
      FunctionCounter.builder(prefix + name, queue, value).description(help).register(registry);
    }

    void gauge(String name, String help, ToDoubleFunction<Q> value) {
      Gauge.builder(prefix + name, queue, value).description(help).register(registry);
    }
  }
}
