package org.splicesig.benchmarks.gateway;

import java.util.stream.LongStream;

/** What came of some requests. */
public final class RequestTotals {
  private final LongStream.Builder latencies = LongStream.builder();
  private long sent;
  private long served;
  private long refused;
  private long nanos;

  void countSent() {
    sent++;
  }

  void countServed(long latencyNanos) {
    served++;
    latencies.add(latencyNanos);
  }

  void countRefused() {
    refused++;
  }

  void countTime(long elapsedNanos) {
    nanos += elapsedNanos;
  }

  /** Adds another's counts and time, but not its latencies. */
  void add(RequestTotals other) {
    sent += other.sent;
    served += other.served;
    refused += other.refused;
    nanos += other.nanos;
  }

  long sent() {
    return sent;
  }

  public long served() {
    return served;
  }

  public long refused() {
    return refused;
  }

  public double seconds() {
    return nanos / 1e9;
  }

  /** Returns the requests served in a second. */
  double rate() {
    return served / seconds();
  }

  /** Returns the 99th percentile of the served requests' latency. It can be asked once. */
  double p99Millis() {
    long[] sorted = latencies.build().sorted().toArray();
    return sorted[(int) (sorted.length * 0.99)] / 1e6;
  }
}
