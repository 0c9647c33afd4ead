package org.splicesig.cli.kafka;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.splicesig.cli.ExitStatus;
import org.splicesig.cli.Session;
import org.splicesig.kafka.Worker;

/** Runs a worker until it fails or the process is told to stop. */
final class WorkerProcess {
  interface Start {
    Worker start() throws IOException;
  }

  private WorkerProcess() {}

  /** Runs {@code everySecond} on this thread, so that whatever it throws ends the worker too. */
  static int run(Session session, WorkerOptions options, Start start, Runnable everySecond)
      throws IOException {
    var started = new CompletableFuture<Optional<Worker>>();
    var hook = new Thread(() -> started.join().ifPresent(WorkerProcess::stop));
    Runtime.getRuntime().addShutdownHook(hook);
    // The port comes first, so that one in use costs the group no rebalance.
    try (var metrics = new MetricsServer(options.metrics);
        Worker worker = start.start()) {
      started.complete(Optional.of(worker));
      metrics.serve(worker, options.bufferBytes);
      session.print(metrics.url() + "\n");
      var stopped = new CountDownLatch(1);
      worker.stopped().whenComplete((unused, failure) -> stopped.countDown());
      while (!Uninterruptibles.awaitUninterruptibly(stopped, 1, SECONDS)) {
        everySecond.run();
      }
      worker.stopped().toCompletableFuture().join();
      return ExitStatus.OK;
    } finally {
      started.complete(Optional.empty());
      try {
        Runtime.getRuntime().removeShutdownHook(hook);
      } catch (IllegalStateException e) {
        // The hook is running, and ends the process.
      }
    }
  }

  /** Java would end with 128 plus the signal's number, which supervisors take for a failure. */
  private static void stop(Worker worker) {
    worker.close();
    boolean failed = worker.stopped().toCompletableFuture().isCompletedExceptionally();
    Runtime.getRuntime().halt(failed ? ExitStatus.FAILED : ExitStatus.OK);
  }
}
