package org.splicesig.kafka.internal;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.kafka.WorkerException;
import org.splicesig.kafka.WorkerStats;

/** Connects a {@link WorkerLoop}, and runs it on a thread. Its methods are safe for any thread. */
public final class WorkerThread {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerThread.class);
  private static final Duration LEAVE_TIMEOUT = Duration.ofSeconds(5);

  private final WorkerLoop loop;
  private final Deque<Runnable> closers;
  private final Thread thread = new Thread(this::run, "splicesig-kafka");
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private volatile boolean stopping;
  private volatile WorkerStats stats;

  private WorkerThread(WorkerLoop loop, Deque<Runnable> closers) {
    this.loop = loop;
    this.closers = closers;
    this.stats = loop.stats();
  }

  @SuppressWarnings("deprecation") // What takes this method's place came with kafka-clients 4.1.
  private static void leave(Consumer<?, ?> consumer) {
    consumer.close(LEAVE_TIMEOUT);
  }

  /** Takes over {@code stage}, and closes it even if the start fails. */
  public static WorkerThread start(Clients clients, TopicRoute route, Stage stage, long maxBytes)
      throws WorkerException {
    Deque<Runnable> closers = new ArrayDeque<>();
    closers.push(stage::close);
    WorkerThread runner = null;
    try {
      var topics = new Topics(clients, route, InstantSource.system());
      closers.push(topics::close);
      topics.check(System.nanoTime());
      Consumer<byte[], byte[]> consumer = clients.consumer();
      closers.push(() -> leave(consumer));
      var transactions = new Transactions(clients::producer);
      closers.push(transactions::close);
      transactions.open();
      var loop =
          new WorkerLoop(
              clients, consumer, transactions, topics, route, stage, maxBytes, System::nanoTime);
      runner = new WorkerThread(loop, closers);
    } catch (TimeoutException e) {
      throw new WorkerException(
          "Kafka answers, but starts no transaction; with fewer than three brokers, lower their"
              + " transaction.state.log.replication.factor and transaction.state.log.min.isr",
          e);
    } catch (KafkaException e) {
      throw KafkaFailures.stop("cannot connect to Kafka at " + clients.brokers(), e);
    } finally {
      if (runner == null) {
        closeAll(closers);
      }
    }
    runner.thread.setDaemon(false);
    runner.thread.setUncaughtExceptionHandler(runner::died);
    runner.thread.start();
    return runner;
  }

  private void run() {
    try {
      stepUntilStopped();
      stopped.complete(null);
    } catch (WorkerException e) {
      stopped.completeExceptionally(e);
    }
  }

  private void stepUntilStopped() throws WorkerException {
    try {
      while (!stopping) {
        loop.step();
        stats = loop.stats();
      }
    } catch (KafkaException e) {
      throw KafkaFailures.stop("cannot read from Kafka", e);
    } finally {
      closeAll(closers);
      stats = loop.stats();
    }
  }

  /** Shows what ended the thread where the JVM would have, and to whoever waits for the worker. */
  private void died(Thread dead, Throwable cause) {
    try {
      dead.getThreadGroup().uncaughtException(dead, cause);
    } finally {
      stopped.completeExceptionally(cause);
    }
  }

  private static void closeAll(Deque<Runnable> closers) {
    for (Runnable closer : closers) {
      try {
        closer.run();
      } catch (KafkaException e) {
        LOG.warn("could not leave Kafka cleanly: {}", KafkaFailures.describe(e));
      }
    }
  }

  public WorkerStats stats() {
    return stats;
  }

  public CompletionStage<Void> stopped() {
    return stopped.minimalCompletionStage();
  }

  public void close() {
    stopping = true;
    if (Thread.currentThread() != thread) {
      Uninterruptibles.joinUninterruptibly(thread);
    }
  }
}
