package org.splicesig.netty.internal.http;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.Comparator;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicLong;
import org.splicesig.netty.internal.failure.FatalErrors;

/**
 * The threads for whatever is too long for an event loop. Finishing a request, which frees memory,
 * comes before starting one. A connection has at most one task here, which bounds the queue.
 */
public final class Workers {
  private record Task(boolean starts, long order, Runnable work) implements Runnable {
    static final Comparator<Task> ORDER =
        Comparator.comparing(Task::starts).thenComparingLong(Task::order);

    @Override
    public void run() {
      work.run();
    }
  }

  /**
   * How many tasks may wait for each thread. A burst gets a long queue. Under overload a queue
   * never empties, and its bodies only make work for the collector, so it is kept short.
   */
  private static final int BURST_DEPTH = 128;

  private static final int OVERLOAD_DEPTH = 32;
  private static final long OVERLOAD_NANOS = SECONDS.toNanos(1);

  private final ThreadPoolExecutor pool;
  private final long maxBacklog;
  private final FatalErrors errors;
  private final AtomicLong order = new AtomicLong();
  private final AtomicLong backlog = new AtomicLong();
  private volatile long refusedAt = System.nanoTime() - OVERLOAD_NANOS;

  /** Makes workers that count as behind with {@code maxBacklog} bytes of bodies waiting. */
  public Workers(int threads, long maxBacklog, FatalErrors errors) {
    this.errors = errors;
    this.maxBacklog = maxBacklog;
    pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            0,
            SECONDS,
            new PriorityBlockingQueue<>(64, Comparator.comparing(Task.class::cast, Task.ORDER)),
            new DefaultThreadFactory("splicesig-worker", true));
  }

  void requireRoom() {
    long now = System.nanoTime();
    int depth = now - refusedAt < OVERLOAD_NANOS ? OVERLOAD_DEPTH : BURST_DEPTH;
    if (backlog.get() > maxBacklog || pool.getQueue().size() > depth * pool.getCorePoolSize()) {
      refusedAt = now;
      throw Problem.unavailable("the gateway's processors are behind");
    }
  }

  void start(int bodyBytes, Runnable work) {
    backlog.addAndGet(bodyBytes);
    Runnable counted =
        () -> {
          backlog.addAndGet(-bodyBytes);
          work.run();
        };
    execute(/* starts= */ true, counted);
  }

  void finish(Runnable work) {
    execute(/* starts= */ false, work);
  }

  private void execute(boolean starts, Runnable work) {
    errors
        .guard(task -> pool.execute(new Task(starts, order.getAndIncrement(), task)))
        .execute(work);
  }

  /** Takes no more tasks; the threads end when they have done the rest. */
  public void close() {
    pool.shutdown();
  }
}
