package org.splicesig.kafka.benchmark;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.function.LongSupplier;

/** Records committed between two moments, and the time and CPU that they took. */
record Span(long records, long nanos, long workerCpu, long brokerCpu) {
  static final Span NONE = new Span(0, 0, 0, 0);

  private static final Duration STUCK = Duration.ofSeconds(60);

  /**
   * Measures from the next commit to the one that reaches {@code total}, or is the first after
   * {@code limit}. So joining the group is not counted, and no transaction is counted in part.
   */
  static Span measure(LongSupplier committed, long total, Duration limit, BrokerProcess broker) {
    Span start = reading(nextCommit(committed, committed.getAsLong()), broker);
    long records = start.records;
    while (records < total && System.nanoTime() - start.nanos < limit.toNanos()) {
      records = nextCommit(committed, records);
    }
    return reading(records, broker).plus(-1, start);
  }

  private static long nextCommit(LongSupplier committed, long before) {
    long start = System.nanoTime();
    while (committed.getAsLong() == before) {
      if (System.nanoTime() - start > STUCK.toNanos()) {
        throw new IllegalStateException("the worker has stopped committing");
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(5));
    }
    return committed.getAsLong();
  }

  private static Span reading(long records, BrokerProcess broker) {
    Duration own = ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    return new Span(records, System.nanoTime(), own.toNanos(), broker.cpu().toNanos());
  }

  Span plus(Span other) {
    return plus(1, other);
  }

  private Span plus(int times, Span other) {
    return new Span(
        records + times * other.records,
        nanos + times * other.nanos,
        workerCpu + times * other.workerCpu,
        brokerCpu + times * other.brokerCpu);
  }

  double rate() {
    return records * 1e9 / nanos;
  }

  double workerMicros() {
    return workerCpu / 1e3 / records;
  }

  double brokerMicros() {
    return brokerCpu / 1e3 / records;
  }
}
