package org.splicesig.netty.internal.failure;

import com.google.common.base.Throwables;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes the {@link Error}s of one gateway, and keeps the first. An error can strike between any two
 * statements, so nothing that was running can be trusted afterwards. Safe for any thread.
 */
public final class FatalErrors {
  private final AtomicReference<@Nullable Error> first = new AtomicReference<>();
  private volatile Consumer<Error> listener = error -> {};
  private final CountDownLatch reported = new CountDownLatch(1);

  /** Takes a failure if it is an error or was caused by one, and ignores any other. */
  public void report(@Nullable Throwable failure) {
    if (failure instanceof Error error) {
      // Nothing is allocated here, since the heap may be full.
      first.compareAndSet(null, error);
      reported.countDown();
      listener.accept(error);
    } else if (failure != null) {
      Throwables.getCausalChain(failure).stream()
          .filter(Error.class::isInstance)
          .findFirst()
          .ifPresent(this::report);
    }
  }

  /** Reports the failure of a stage, if it fails. */
  public void watch(CompletionStage<?> stage) {
    stage.whenComplete((result, failure) -> report(failure));
  }

  /** Runs a task, and reports an error in it. An exception is thrown on. */
  public void run(Runnable task) {
    try {
      task.run();
    } catch (RuntimeException e) {
      report(e);
      throw e;
    } catch (Error e) {
      report(e);
    }
  }

  /**
   * Returns an executor that reports errors in its tasks, and in taking one: Java throws an {@link
   * OutOfMemoryError} when it cannot make a thread.
   */
  public Executor guard(Executor executor) {
    return task -> {
      try {
        executor.execute(() -> run(task));
      } catch (Error e) {
        report(e);
        throw e;
      }
    };
  }

  /** Also gives each error to {@code listener}, which must not block. */
  public void alsoTell(Consumer<Error> listener) {
    this.listener = listener;
  }

  public Optional<Error> first() {
    return Optional.ofNullable(first.get());
  }

  /** Waits until there is an error. */
  public void await() throws InterruptedException {
    reported.await();
  }
}
