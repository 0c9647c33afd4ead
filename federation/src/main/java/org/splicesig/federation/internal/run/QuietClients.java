package org.splicesig.federation.internal.run;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Knows whether a client that is not busy has lately asked for something. To take turns is not
 * enough for such a client: beside a flood it would still find every processor and the store at
 * work. So a busy client is then held to a quarter of the time. Safe for any thread.
 */
public final class QuietClients {
  private static final long LATELY_NANOS = SECONDS.toNanos(10);

  /** Work that takes less delays nobody, and a pause after it would be mostly rounding. */
  private static final long BRIEF_NANOS = MILLISECONDS.toNanos(2);

  /** Longer work has been waiting for something, not using the machine. */
  private static final long MAX_REST_NANOS = MILLISECONDS.toNanos(100);

  private record Visit(String client, long at) {}

  private final LongSupplier nanos;

  /** The last visit, and the last by any other client. */
  @GuardedBy("this")
  private @Nullable Visit last;

  @GuardedBy("this")
  private @Nullable Visit lastOfAnother;

  public QuietClients(LongSupplier nanos) {
    this.nanos = nanos;
  }

  /** Notes a call from a client that has no other waiting. */
  public synchronized void note(String client) {
    if (last != null && !last.client.equals(client)) {
      lastOfAnother = last;
    }
    last = new Visit(client, nanos.getAsLong());
  }

  public synchronized boolean anyBeside(String client) {
    Visit other = last != null && last.client.equals(client) ? lastOfAnother : last;
    return other != null && nanos.getAsLong() - other.at < LATELY_NANOS;
  }

  public long now() {
    return nanos.getAsLong();
  }

  /** Returns for how many nanoseconds a busy client is to rest, after work that took so many. */
  public long restAfter(String client, long worked) {
    return worked >= BRIEF_NANOS && anyBeside(client) ? Math.min(3 * worked, MAX_REST_NANOS) : 0;
  }
}
