package org.splicesig.schemes.flow;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeoutException;
import org.splicesig.SigningException;

/** Runs work that calls the key on a thread of its own, so that a key that hangs can be left. */
final class KeyCaller implements AutoCloseable {
  private final long deadlineNanos;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(
          new ThreadFactoryBuilder().setNameFormat("splicesig-flow-key").setDaemon(true).build());

  KeyCaller(long deadlineNanos) {
    this.deadlineNanos = deadlineNanos;
  }

  /** Returns the work's result. After an exception, only {@link #close} may be called. */
  <T> T call(Callable<T> work) throws InterruptedException {
    try {
      return thread.submit(work).get(deadlineNanos, NANOSECONDS);
    } catch (TimeoutException e) {
      throw new SigningException(
          "the key gave no signature within " + NANOSECONDS.toMillis(deadlineNanos) + " ms", e);
    } catch (ExecutionException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      Throwables.throwIfUnchecked(cause);
      throw new SigningException("the key failed: " + cause, cause);
    }
  }

  /** Interrupts a call that hangs, and gives it a moment to end a program that it started. */
  @Override
  public void close() {
    thread.shutdownNow();
    MoreExecutors.shutdownAndAwaitTermination(thread, 1, SECONDS);
  }
}
