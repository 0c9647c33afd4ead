package org.splicesig.internal.run;

import com.google.common.util.concurrent.MoreExecutors;
import java.lang.System.Logger.Level;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the tasks that call the application, one at a time and in order, on its executor. */
public final class Callbacks {
  private final Executor inOrder;
  private final Consumer<Throwable> endQueue;

  /** Compared only with the thread that reads it. */
  private volatile @Nullable Thread running;

  Callbacks(Executor executor, Consumer<Throwable> endQueue) {
    this.endQueue = endQueue;
    inOrder =
        MoreExecutors.newSequentialExecutor(
            task -> {
              try {
                executor.execute(task);
              } catch (RejectedExecutionException e) {
                task.run();
              }
            });
  }

  /** Runs {@code task} after all earlier ones. Anything that it throws ends the queue. */
  public void run(Runnable task) {
    inOrder.execute(
        () -> {
          running = Thread.currentThread();
          try {
            task.run();
          } catch (Throwable e) {
            endQueue.accept(e);
            throw e;
          } finally {
            running = null;
          }
        });
  }

  boolean isRunningOn(Thread thread) {
    return thread.equals(running);
  }

  /**
   * Calls the application's listener, whose exceptions are its own. Like any of the application's
   * code, it may throw a checked one: Kotlin and Scala declare none.
   */
  public static <T> void tell(Consumer<T> listener, T event) {
    try {
      listener.accept(event);
    } catch (Exception e) {
      System.getLogger("org.splicesig").log(Level.WARNING, "a queue's listener threw", e);
    }
  }
}
