package org.splicesig.federation.internal.run;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Stopwatch;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.WorkQueue;
import org.splicesig.federation.model.FederationException;

/**
 * Every thread that a node makes, apart from those of its signing and verifying queues. An {@link
 * Error} on any of them is fatal: nothing here carries on after one.
 */
public final class NodeThreads {
  private static final Logger LOG = LoggerFactory.getLogger(NodeThreads.class);

  /** More would only hold more pages in memory. */
  private static final int READERS =
      Ints.constrainToRange(2 * Runtime.getRuntime().availableProcessors(), 4, 8);

  private static final int LINKS = 6;

  /** These wait for the key, whose one signature serves all that wait. */
  private static final int HANDSHAKES = 12;

  private static final int DIALS = 2;

  /** Above the most links and callers that a node can have, each of which has one task at most. */
  private static final int MAX_WAITING = 1 << 20;

  /** The node that made this thread, if any did. */
  private static final ThreadLocal<NodeThreads> OWNER = new ThreadLocal<>();

  /** Completes with the first error, or with none at closing. */
  private final CompletableFuture<Optional<Error>> failure = new CompletableFuture<>();

  private final CountDownLatch closed = new CountDownLatch(1);
  private final ExecutorService onDemand;
  private final ExecutorService readers;
  private final ExecutorService histories;
  private final ExecutorService links;
  private final ExecutorService handshakes;
  private final ExecutorService dials;
  private final FairExecutor reads;

  public NodeThreads(ThreadFactory factory, QuietClients quiet) {
    onDemand = Executors.newCachedThreadPool(named(factory, "node"));
    readers = fixed(READERS, named(factory, "reader"));
    histories = fixed(1, named(factory, "history"));
    links = fixed(LINKS, named(factory, "link"));
    handshakes = fixed(HANDSHAKES, named(factory, "handshake"));
    dials = fixed(DIALS, named(factory, "dial"));
    reads = new FairExecutor(task -> execute(readers, task), READERS, quiet);
  }

  private ThreadFactory named(ThreadFactory factory, String job) {
    return new ThreadFactoryBuilder()
        .setThreadFactory(
            task ->
                factory.newThread(
                    () -> {
                      OWNER.set(this);
                      task.run();
                    }))
        .setNameFormat("splicesig-" + job + "-%d")
        .setDaemon(true)
        .setUncaughtExceptionHandler((thread, cause) -> report(cause))
        .build();
  }

  /** Returns whether the caller is on one of these threads. */
  public boolean isOwn() {
    return equals(OWNER.get());
  }

  /** Returns a pool of up to so many threads, which end when they are idle. */
  private static ExecutorService fixed(int threads, ThreadFactory factory) {
    var pool =
        new ThreadPoolExecutor(
            threads, threads, 2, SECONDS, new LinkedBlockingQueue<>(MAX_WAITING), factory);
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  public static FederationException closed() {
    return new FederationException(FederationException.Reason.CLOSED, "the node is closed");
  }

  /** Gives each task a thread at once, so that one which blocks holds up no other. */
  public Executor onDemand() {
    return task -> execute(onDemand, task);
  }

  /** Runs short tasks that wait for the store, in turns with other clients'. */
  public Executor readers(String client) {
    return task -> reads.execute(client, task);
  }

  /** Runs one such task, as {@link #call} does. */
  public <T> CompletableFuture<T> read(String client, Supplier<T> task) {
    return call(() -> CompletableFuture.supplyAsync(task, readers(client)));
  }

  /** Runs the steps of open links. */
  public Executor links() {
    return task -> execute(links, task);
  }

  public Executor handshakes() {
    return task -> execute(handshakes, task);
  }

  public Executor dials() {
    return task -> execute(dials, task);
  }

  /** Runs long ones, in turn, so that they hold up no reader. */
  public Executor histories() {
    return task -> execute(histories, task);
  }

  /** The caller may be a transport's thread, which would swallow the error and wait for ever. */
  private void execute(Executor pool, Runnable task) {
    try {
      pool.execute(task);
    } catch (OutOfMemoryError noThread) {
      report(noThread);
      throw noThread;
    }
  }

  /** Repeats a step on a thread of its own, after each pause, until closing. */
  public void every(Duration pause, Runnable step) {
    whileBusy(
        pause,
        () -> {
          step.run();
          return false;
        });
  }

  /** Repeats a step as {@link #every} does, but with no pause while it says that it has more. */
  public void whileBusy(Duration pause, BooleanSupplier step) {
    onDemand.execute(
        () -> {
          boolean more = false;
          while (!Uninterruptibles.awaitUninterruptibly(closed, more ? Duration.ZERO : pause)) {
            try {
              more = step.getAsBoolean();
            } catch (FederationException e) {
              more = false; // The store or the key has logged it, and health shows it.
            } catch (RuntimeException e) {
              more = false;
              report(e);
            }
          }
        });
  }

  /**
   * Starts work for a caller. Whatever goes wrong, now or later, is the failure of the result. A
   * future would hide an {@link Error}, so that ends the node as well.
   */
  public <T> CompletableFuture<T> call(Supplier<? extends CompletionStage<T>> work) {
    var result = new CompletableFuture<T>();
    BiConsumer<@Nullable T, @Nullable Throwable> finish =
        (value, thrown) -> {
          Throwable cause = thrown instanceof CompletionException ? thrown.getCause() : thrown;
          if (cause == null) {
            result.complete(value);
            return;
          }
          result.completeExceptionally(
              cause instanceof RejectedExecutionException ? closed() : cause);
          if (cause instanceof Error) {
            report(cause);
          }
        };
    try {
      if (closed.getCount() == 0) {
        throw closed();
      }
      work.get().whenComplete(finish);
    } catch (FederationException | RejectedExecutionException e) {
      finish.accept(null, e);
    }
    return result;
  }

  /** Ends the node if a queue ends with an error. */
  public void watch(WorkQueue queue) {
    queue
        .terminated()
        .whenComplete(
            (unused, cause) -> {
              if (cause != null) {
                report(cause instanceof CompletionException ? cause.getCause() : cause);
              }
            });
  }

  /** Ends the node for an error, and logs anything else. */
  public void report(@Nullable Throwable cause) {
    if (cause instanceof Error error) {
      failure.complete(Optional.of(error));
    } else if (cause != null && closed.getCount() > 0) {
      // The exception's own message might quote a user's.
      LOG.error("a task failed: {} at {}", cause.getClass().getName(), cause.getStackTrace());
    }
  }

  /**
   * Gives the first error to {@code handler}, on a thread that is kept for it. The thread that met
   * the error may hold a lock or be an event loop, and a new one may not be had by then.
   */
  public void onFailure(Consumer<Error> handler) {
    onDemand.execute(() -> failure.join().ifPresent(handler));
  }

  /**
   * Takes no more tasks, and waits a little for those that it has, but not for a key that hangs.
   */
  public void close() {
    closed.countDown();
    boolean orderly = failure.complete(Optional.empty());
    List<ExecutorService> pools = List.of(readers, histories, links, handshakes, dials, onDemand);
    pools.forEach(ExecutorService::shutdown);
    Stopwatch waited = Stopwatch.createStarted();
    for (ExecutorService pool : orderly ? pools : List.<ExecutorService>of()) {
      boolean unused =
          Uninterruptibles.awaitTerminationUninterruptibly(
              pool, Duration.ofSeconds(4).minus(waited.elapsed()));
    }
  }
}
