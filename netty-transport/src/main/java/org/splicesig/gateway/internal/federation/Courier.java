package org.splicesig.gateway.internal.federation;

import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.splicesig.SignedBatch;
import org.splicesig.SignedMessage;
import org.splicesig.gateway.internal.http.Problem;
import org.splicesig.gateway.internal.protocol.Bundles;
import org.splicesig.gateway.internal.store.Tables;

/**
 * Takes the requests that are waiting, signs them as one batch, writes them in one transaction, and
 * repeats. One batch at a time keeps the store in leaf order, and lets the next batch grow for as
 * long as the key and the disk take.
 *
 * <p>A crash before the sync loses only what was neither answered nor transmitted. After it, the
 * messages go out even if the answer does not, and a repeat with the same id gets that answer.
 */
public final class Courier {
  private static final int BATCH_LETTERS = 16_384;
  private static final int BATCH_BYTES = 8 << 20;

  private record Request(
      List<Draft> drafts, CompletableFuture<List<Supplier<SignedMessage>>> reply) {}

  private final Services services;
  private final int capacity;
  private final Executor executor;
  private final Consumer<String> onQueued;
  private final Deque<Request> waiting = new ArrayDeque<>();
  private int waitingDrafts;
  private boolean running;

  /**
   * Makes one that lets {@code capacity} drafts wait.
   *
   * @param onQueued hears of each peer whose outbox may have grown
   */
  public Courier(Services services, int capacity, Executor executor, Consumer<String> onQueued) {
    this.services = services;
    this.capacity = capacity;
    this.executor = executor;
    this.onQueued = onQueued;
  }

  /** Throws a 503 unless a request that came now would be taken. */
  public void requireRoom() {
    services.requireDisk();
    synchronized (this) {
      if (waitingDrafts >= capacity) {
        throw Problem.unavailable("the queue of messages to send is full");
      }
    }
  }

  /** Gives each draft's signed message, once all are on the disk. It never blocks. */
  public synchronized CompletionStage<List<Supplier<SignedMessage>>> send(List<Draft> drafts) {
    requireRoom();
    if (!running) {
      executor.execute(this::run);
      running = true;
    }
    var request = new Request(drafts, new CompletableFuture<>());
    waiting.add(request);
    waitingDrafts += drafts.size();
    return request.reply();
  }

  private synchronized List<Request> take() {
    List<Request> requests = new ArrayList<>();
    long bytes = 0;
    // Each destination of a draft is one more leaf of a bundle.
    for (int leaves = 0; !waiting.isEmpty() && leaves < BATCH_LETTERS && bytes < BATCH_BYTES; ) {
      Request request = waiting.remove();
      requests.add(request);
      waitingDrafts -= request.drafts().size();
      for (Draft draft : request.drafts()) {
        leaves += Math.max(1, draft.to().size());
        bytes += Bundles.length(draft.message());
      }
    }
    running = !requests.isEmpty();
    return requests;
  }

  /**
   * After an error it stays {@code running}, so nothing more is written before the gateway stops.
   */
  private void run() {
    for (List<Request> requests = take(); !requests.isEmpty(); requests = take()) {
      try {
        post(requests);
      } catch (RuntimeException e) {
        fail(requests, e);
        if (e instanceof Problem) {
          failWaiting(e);
        }
      } catch (Error e) {
        fail(requests, e);
        failWaiting(e);
        throw e;
      }
    }
  }

  private static void fail(List<Request> requests, Throwable cause) {
    requests.forEach(request -> request.reply().completeExceptionally(cause));
  }

  /** A key that hangs would keep these waiting for a second deadline. */
  private void failWaiting(Throwable cause) {
    List<Request> failed;
    synchronized (this) {
      failed = List.copyOf(waiting);
      waiting.clear();
      waitingDrafts = 0;
    }
    fail(failed, cause);
  }

  private void post(List<Request> requests) {
    List<Draft> drafts = requests.stream().flatMap(request -> request.drafts().stream()).toList();
    SignedBatch batch = services.signing.await(drafts.stream().map(Draft::outgoing).toList());
    List<Posting.Outcome> outcomes;
    try {
      outcomes = services.database.write(tables -> write(tables, requests, drafts, batch));
    } finally {
      // Even after a failure, since the write may have been saved.
      Set<String> peers = new HashSet<>();
      Set<String> conversations = new HashSet<>();
      for (Draft draft : drafts) {
        peers.addAll(draft.to());
        conversations.add(draft.message().context());
      }
      peers.forEach(onQueued);
      services.bell.ring(conversations);
    }
    for (int i = 0; i < requests.size(); i++) {
      if (outcomes.get(i) instanceof Posting.Taken taken) {
        requests.get(i).reply().complete(taken.replies());
      } else if (outcomes.get(i) instanceof Posting.Refused refused) {
        requests.get(i).reply().completeExceptionally(refused.problem());
      }
    }
  }

  private List<Posting.Outcome> write(
      Tables tables, List<Request> requests, List<Draft> drafts, SignedBatch batch)
      throws SQLException {
    var posting = new Posting(tables, services.settings.outboxBytes(), drafts, batch);
    List<Posting.Outcome> outcomes = new ArrayList<>();
    int from = 0;
    for (Request request : requests) {
      outcomes.add(posting.judge(from, from + request.drafts().size()));
      from += request.drafts().size();
    }
    posting.write();
    return outcomes;
  }
}
