package org.splicesig.benchmarks.federation;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.splicesig.benchmarks.gateway.Part;

/** Runs a soak's writers, readers and killers side by side. */
final class Jobs {
  private Jobs() {}

  /** Returns when all are done, or throws as soon as one fails. */
  static void runTogether(List<Part> jobs) throws IOException, InterruptedException {
    ExecutorService threads = Executors.newCachedThreadPool();
    var results = new ExecutorCompletionService<Part>(threads);
    try {
      for (Part job : jobs) {
        var unused =
            results.submit(
                () -> {
                  job.measure();
                  return job;
                });
      }
      for (int left = jobs.size(); left > 0; left--) {
        results.take().get();
      }
    } catch (ExecutionException e) {
      throw new IOException("the soak failed", e.getCause());
    } finally {
      threads.shutdownNow();
    }
  }
}
