package org.splicesig.gateway.internal.server;

import com.google.common.util.concurrent.Uninterruptibles;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.splicesig.netty.internal.failure.FatalErrors;

/** Steps that repeat, each on a thread of its own, since a disk or a key can hold one up. */
final class RepeatingTasks {
  private final CountDownLatch closed = new CountDownLatch(1);
  private final ExecutorService threads =
      Executors.newCachedThreadPool(new DefaultThreadFactory("splicesig-files", true));
  private final FatalErrors errors;

  RepeatingTasks(FatalErrors errors) {
    this.errors = errors;
  }

  /** Repeats a step, which deals with its own exceptions, after each pause. */
  void every(Duration pause, Runnable step) {
    errors
        .guard(threads)
        .execute(
            () -> {
              while (!Uninterruptibles.awaitUninterruptibly(closed, pause)) {
                step.run();
              }
            });
  }

  /** Waits a little for the steps that are running, but not for a key that hangs. */
  void close() {
    closed.countDown();
    threads.shutdown();
    boolean unused =
        Uninterruptibles.awaitTerminationUninterruptibly(threads, Duration.ofSeconds(2));
  }
}
