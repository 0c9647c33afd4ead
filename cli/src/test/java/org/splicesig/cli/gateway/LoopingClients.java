package org.splicesig.cli.gateway;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Clients that each repeat a step on a thread of their own, and whose failures fail the test. */
abstract class LoopingClients implements AutoCloseable {
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Future<?>> clients = new ArrayList<>();
  private volatile boolean stopping;

  interface Step {
    void run() throws Exception;
  }

  final void repeat(Step step) {
    stopping = false;
    clients.add(
        threads.submit(
            () -> {
              while (!stopping) {
                step.run();
              }
              return null;
            }));
  }

  /** Waits for a condition, and fails as soon as a client does. */
  final void until(Callable<Boolean> condition) throws Exception {
    Served.until(
        () -> {
          for (Future<?> client : clients) {
            if (client.isDone()) {
              client.get();
            }
          }
          return condition.call();
        });
  }

  /** Lets each client finish its step. */
  final void stop() throws Exception {
    stopping = true;
    for (Future<?> client : clients) {
      client.get();
    }
    clients.clear();
  }

  @Override
  public final void close() {
    stopping = true;
    threads.shutdownNow();
  }
}
