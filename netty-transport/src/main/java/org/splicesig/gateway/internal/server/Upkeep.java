package org.splicesig.gateway.internal.server;

import com.google.common.util.concurrent.Uninterruptibles;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.gateway.internal.failure.FatalErrors;

/** Steps that repeat, each on a thread of its own, since a disk or a key can hold one up. */
final class Upkeep {
  private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);

  private final CountDownLatch closed = new CountDownLatch(1);
  private final ExecutorService threads =
      Executors.newCachedThreadPool(new DefaultThreadFactory("splicesig-upkeep", true));

  private final FatalErrors errors;

  Upkeep(FatalErrors errors) {
    this.errors = errors;
  }

  void every(Duration pause, Runnable step) {
    whileBusy(
        pause,
        () -> {
          step.run();
          return false;
        });
  }

  /** Repeats a step at once for as long as it says that it has more to do. */
  void whileBusy(Duration pause, BooleanSupplier step) {
    errors.guard(threads).execute(() -> repeat(pause, step));
  }

  private void repeat(Duration pause, BooleanSupplier step) {
    while (!Uninterruptibles.awaitUninterruptibly(closed, pause) && errors.first().isEmpty()) {
      try {
        boolean more = true;
        while (more && closed.getCount() > 0) {
          more = step.getAsBoolean();
        }
      } catch (RuntimeException e) {
        errors.report(e);
        LOG.error("a step of upkeep failed", e);
      }
    }
  }

  /** Waits a little for the steps that are running, but not for a key that hangs. */
  void close() {
    closed.countDown();
    threads.shutdown();
    boolean unused =
        Uninterruptibles.awaitTerminationUninterruptibly(threads, Duration.ofSeconds(2));
  }
}
