package org.splicesig.kafka.testing;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.Callable;

/** Waits for what other threads and processes bring about. */
public final class Await {
  /** Turns a hang into a failure; no test is expected to come near it. */
  private static final Duration LIMIT = Duration.ofMinutes(4);

  private Await() {}

  /** An exception counts as "not yet", and a failed assertion ends the wait. */
  public static void until(String what, Callable<Boolean> condition) {
    long start = System.nanoTime();
    Exception last = null;
    while (System.nanoTime() - start < LIMIT.toNanos()) {
      try {
        if (condition.call()) {
          return;
        }
      } catch (Exception e) {
        last = e;
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(10));
    }
    throw new AssertionError("waited in vain until " + what, last);
  }
}
