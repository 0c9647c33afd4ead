package org.splicesig.netty.internal.http;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.netty.internal.failure.FatalErrors;

/**
 * The threads for whatever is too long for an event loop.
 *
 * <p>Each client has a queue of its own, and they take turns. There is one thread more than a
 * client may use, so beside one that floods, another's task starts at once. Within a queue,
 * finishing a request, which frees memory, comes before starting one. A connection has at most one
 * task here, which bounds the queues.
 */
public final class Workers {
  private static final Logger LOG = LoggerFactory.getLogger(Workers.class);

  /**
   * How many of a client's tasks may wait for each thread. A burst gets a long queue. Under
   * overload a queue never empties, and its bodies only make work for the collector, so it is kept
   * short.
   */
  private static final int BURST_DEPTH = 128;

  private static final int OVERLOAD_DEPTH = 32;
  private static final long OVERLOAD_NANOS = SECONDS.toNanos(1);

  private record Task(ClientQueue queue, int bodyBytes, Runnable work) {}

  /** Kept while it has a task that waits or runs, and guarded by the enclosing object. */
  private static final class ClientQueue {
    final String client;
    final Queue<Task> finishing = new ArrayDeque<>();
    final Queue<Task> starting = new ArrayDeque<>();
    int running;
    long backlog;
    long refusedAt = System.nanoTime() - OVERLOAD_NANOS;

    ClientQueue(String client) {
      this.client = client;
    }

    int waiting() {
      return finishing.size() + starting.size();
    }
  }

  private final int threadsEach;
  private final long maxBacklog;
  private final FatalErrors errors;
  private final ExecutorService pool;
  private final Executor guarded;

  /** The one that has gone longest without a turn is first. */
  @GuardedBy("this")
  private final Map<String, ClientQueue> queues = new LinkedHashMap<>();

  @GuardedBy("this")
  private int busyThreads;

  /**
   * Makes workers of which a client may use {@code threadsEach}. A client counts as behind with
   * {@code maxBacklog} bytes of bodies waiting.
   */
  public Workers(String name, int threadsEach, long maxBacklog, FatalErrors errors) {
    this.threadsEach = threadsEach;
    this.maxBacklog = maxBacklog;
    this.errors = errors;
    pool = Executors.newFixedThreadPool(threadsEach + 1, new DefaultThreadFactory(name, true));
    guarded = errors.guard(pool);
  }

  synchronized void requireRoom(String client) {
    ClientQueue queue = queues.get(client);
    if (queue == null) {
      return;
    }
    long now = System.nanoTime();
    int depth = now - queue.refusedAt < OVERLOAD_NANOS ? OVERLOAD_DEPTH : BURST_DEPTH;
    if (queue.backlog > maxBacklog || queue.waiting() > depth * threadsEach) {
      queue.refusedAt = now;
      throw Problem.unavailable("the gateway's processors are behind with this token's requests");
    }
  }

  /** Runs a task after the client's earlier ones. */
  public void start(String client, int bodyBytes, Runnable work) {
    add(client, /* starts= */ true, bodyBytes, work);
  }

  void finish(String client, Runnable work) {
    add(client, /* starts= */ false, 0, work);
  }

  private void add(String client, boolean starts, int bodyBytes, Runnable work) {
    if (pool.isShutdown()) {
      throw new RejectedExecutionException("the workers are closed");
    }
    Task first;
    synchronized (this) {
      ClientQueue queue = queues.computeIfAbsent(client, ClientQueue::new);
      (starts ? queue.starting : queue.finishing).add(new Task(queue, bodyBytes, work));
      queue.backlog += bodyBytes;
      first = take();
    }
    if (first != null) {
      guarded.execute(() -> runFrom(first));
    }
  }

  private void runFrom(Task first) {
    for (Task task = first; task != null; task = takeAfter(task)) {
      try {
        errors.run(task.work());
      } catch (RuntimeException e) {
        // The exception's own message might quote a request.
        LOG.error("a task failed: {} at {}", e.getClass().getName(), e.getStackTrace());
      }
    }
  }

  private synchronized @Nullable Task takeAfter(Task done) {
    ClientQueue queue = done.queue();
    busyThreads--;
    queue.running--;
    if (queue.running == 0 && queue.waiting() == 0) {
      queues.remove(queue.client);
    }
    return take();
  }

  /** Returns the next task of the client that runs the fewest, if there is a thread for it. */
  @GuardedBy("this")
  private @Nullable Task take() {
    if (busyThreads > threadsEach) {
      return null;
    }
    ClientQueue next = null;
    for (ClientQueue queue : queues.values()) {
      if (queue.waiting() > 0 && queue.running < (next == null ? threadsEach : next.running)) {
        next = queue;
      }
    }
    if (next == null) {
      return null;
    }
    queues.remove(next.client);
    queues.put(next.client, next);
    Task task = (next.finishing.isEmpty() ? next.starting : next.finishing).remove();
    next.backlog -= task.bodyBytes();
    next.running++;
    busyThreads++;
    return task;
  }

  /** Takes no more tasks; the threads end when they have done the rest. */
  public void close() {
    pool.shutdown();
  }
}
