package org.splicesig.federation.internal.run;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.splicesig.federation.model.FederationException;

/**
 * Runs tasks in turns by client, and lets no client have more than half of the threads. So however
 * much one has waiting, another's task starts at once or after one of each other client's.
 */
final class FairExecutor {
  /** Above the most connections that a gateway may have, each of which has one task at most. */
  private static final int MAX_WAITING = 1 << 20;

  /** With so many tasks waiting, a client makes way for {@link QuietClients}. */
  private static final int FLOOD = 4;

  private record Turn(String client, Runnable task) {}

  private final Executor pool;
  private final int share;
  private final QuietClients quiet;

  /** The client that has waited longest comes first. */
  @GuardedBy("this")
  private final Map<String, Deque<Runnable>> lines = new LinkedHashMap<>();

  @GuardedBy("this")
  private final Multiset<String> running = HashMultiset.create();

  @GuardedBy("this")
  private int waiting;

  FairExecutor(Executor pool, int threads, QuietClients quiet) {
    this.quiet = quiet;
    this.pool = pool;
    share = threads / 2;
  }

  synchronized void execute(String client, Runnable task) {
    if (waiting == MAX_WAITING) {
      throw new FederationException(FederationException.Reason.BUSY, "too many reads wait");
    }
    if (!running.contains(client) && !lines.containsKey(client)) {
      quiet.note(client);
    }
    // Otherwise one of the client's own threads comes to it.
    if (running.count(client) < shareOf(client)) {
      pool.execute(this::work);
    }
    lines.computeIfAbsent(client, unused -> new ArrayDeque<>()).add(task);
    waiting++;
  }

  private synchronized boolean floods(String client) {
    Deque<Runnable> line = lines.get(client);
    return line != null && line.size() >= FLOOD;
  }

  /** A rest keeps its thread, so none starts while the threads are short. */
  private synchronized boolean mayRest(String client) {
    return floods(client) && running.size() <= share;
  }

  private int shareOf(String client) {
    return floods(client) && quiet.anyBeside(client) ? Math.max(1, share / 2) : share;
  }

  private void work() {
    for (Turn turn = next(null); turn != null; turn = next(turn)) {
      long start = quiet.now();
      try {
        turn.task.run();
      } catch (RuntimeException e) {
        Thread thread = Thread.currentThread();
        thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
      }
      if (mayRest(turn.client)) {
        LockSupport.parkNanos(quiet.restAfter(turn.client, quiet.now() - start));
      }
    }
  }

  private synchronized @Nullable Turn next(@Nullable Turn finished) {
    if (finished != null) {
      running.remove(finished.client);
    }
    Multiset<String> busy = running;
    String client =
        lines.keySet().stream()
            .filter(each -> busy.count(each) < shareOf(each))
            .findFirst()
            .orElse(null);
    if (client == null) {
      return null;
    }
    Deque<Runnable> line = requireNonNull(lines.remove(client));
    var turn = new Turn(client, line.remove());
    if (!line.isEmpty()) {
      lines.put(client, line);
    }
    running.add(client);
    waiting--;
    return turn;
  }
}
