package org.splicesig.gateway;

import static java.lang.System.Logger.Level.WARNING;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;

/** Says whether a request that failed is worth making again, and when. For one thread at a time. */
final class Retries {
  private static final System.Logger LOG = System.getLogger(GatewayClient.class.getName());
  private static final long FIRST_PAUSE_MILLIS = 50;
  private static final long LONGEST_PAUSE_MILLIS = 5_000;
  private static final long LONGEST_RETRY_AFTER_MILLIS = 60_000;

  private final String activity;
  private final Executor executor;

  /** Zero unless the last request failed. */
  private long pauseMillis;

  Retries(String activity, Executor executor) {
    this.activity = activity;
    this.executor = executor;
  }

  /** Returns what a stage failed with, without the wrapper that its dependents are given. */
  static Throwable cause(Throwable failure) {
    Throwable cause = failure.getCause();
    return failure instanceof CompletionException && cause != null ? cause : failure;
  }

  /** Returns whether the same request could have another answer later. */
  static boolean mayPass(Throwable failure) {
    if (failure instanceof GatewayException refusal) {
      int status = refusal.status();
      return status < 300 || status >= 500 || status == 408 || status == 429;
    }
    return failure instanceof IOException;
  }

  /** Runs the next attempt after a pause, which doubles until {@link #reset}. */
  void later(Throwable failure, Runnable attempt) {
    if (pauseMillis == 0) {
      LOG.log(WARNING, "{0} failed, and is tried until it works: {1}", activity, failure);
    }
    pauseMillis = Math.min(Math.max(2 * pauseMillis, FIRST_PAUSE_MILLIS), LONGEST_PAUSE_MILLIS);
    long asked =
        failure instanceof GatewayException refusal
            ? refusal.retryAfter().orElse(Duration.ZERO).toMillis()
            : 0;
    long pause = Math.max(pauseMillis, Math.min(asked, LONGEST_RETRY_AFTER_MILLIS));
    CompletableFuture.delayedExecutor(pause, MILLISECONDS, executor).execute(attempt);
  }

  void reset() {
    pauseMillis = 0;
  }
}
