package org.splicesig.federation.internal.send;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.splicesig.Outgoing;
import org.splicesig.SignedMessage;
import org.splicesig.SpliceHint;
import org.splicesig.federation.internal.run.NodeThreads;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.wire.Bundles;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.FederationException;

/**
 * Takes the requests that are waiting, signs them as one batch, stores them in one transaction, and
 * repeats. One batch at a time keeps the store in the order of the calls, and lets the next batch
 * grow for as long as the key and the disk take.
 *
 * <p>A crash before the store has synced loses only what was neither answered nor transmitted.
 * After it, the messages go out even if the answer does not, and a repeat with the same id gets
 * that answer.
 */
public final class SendQueue {
  private static final int BATCH_LEAVES = 16_384;
  private static final int BATCH_BYTES = 8 << 20;

  /** One call's drafts, which are taken whole or not at all. */
  private record Request(
      List<Draft> drafts, long bytes, CompletableFuture<List<SignedMessage>> reply) {}

  private final Store store;
  private final NodeSigner signer;
  private final Executor executor;
  private final int maxMessages;
  private final long maxBytes;

  @GuardedBy("this")
  private final Deque<Request> waiting = new ArrayDeque<>();

  /** The requests of the batch that is being signed and stored; none if no thread is at work. */
  @GuardedBy("this")
  private List<Request> inHand = List.of();

  @GuardedBy("this")
  private boolean running;

  @GuardedBy("this")
  private long waitingMessages;

  @GuardedBy("this")
  private long waitingBytes;

  @GuardedBy("this")
  private boolean closed;

  public SendQueue(
      Store store, NodeSigner signer, Executor executor, int maxMessages, long maxBytes) {
    this.store = store;
    this.signer = signer;
    this.executor = executor;
    this.maxMessages = maxMessages;
    this.maxBytes = maxBytes;
  }

  /** Throws unless a request that came now would be taken. */
  public synchronized void requireRoom() {
    if (closed) {
      throw NodeThreads.closed();
    }
    store.requireRoom();
    if (waitingMessages >= maxMessages || waitingBytes >= maxBytes) {
      throw new FederationException(
          FederationException.Reason.BUSY, "the queue of messages to send is full");
    }
  }

  /** Gives each draft's signed message, once all are on the disk. It never blocks. */
  public CompletionStage<List<SignedMessage>> send(List<Draft> drafts) {
    long bytes = 0;
    for (Draft draft : drafts) {
      bytes += Bundles.weight(draft.message());
    }
    var request = new Request(drafts, bytes, new CompletableFuture<>());
    synchronized (this) {
      requireRoom();
      if (!running) {
        executor.execute(this::run);
        running = true;
      }
      waiting.add(request);
      waitingMessages += drafts.size();
      waitingBytes += bytes;
    }
    return request.reply();
  }

  private void run() {
    for (List<Request> batch = takeBatch(); !batch.isEmpty(); batch = takeBatch()) {
      try {
        signAndStore(batch);
      } catch (RuntimeException e) {
        // Those behind fail too. They would overtake these, or wait for a key that hangs once more.
        failAll(e);
      }
    }
  }

  private synchronized List<Request> takeBatch() {
    inHand = new ArrayList<>();
    long bytes = 0;
    // Each destination of a draft is one more leaf of a bundle.
    for (int leaves = 0; !waiting.isEmpty() && leaves < BATCH_LEAVES && bytes < BATCH_BYTES; ) {
      Request request = waiting.remove();
      inHand.add(request);
      waitingMessages -= request.drafts().size();
      waitingBytes -= request.bytes();
      bytes += request.bytes();
      for (Draft draft : request.drafts()) {
        leaves += Math.max(1, draft.to().size());
      }
    }
    running = !inHand.isEmpty();
    notifyAll(); // Closing waits for the last batch.
    return inHand;
  }

  private void signAndStore(List<Request> requests) {
    List<Outgoing> messages = new ArrayList<>();
    for (Request request : requests) {
      for (Draft draft : request.drafts()) {
        // A peer's next batch is then spliced to the last one that it was sent.
        messages.add(new Outgoing(draft.message(), Lists.transform(draft.to(), SpliceHint::of)));
      }
    }
    List<Store.Sent> outcomes =
        store.send(Lists.transform(requests, Request::drafts), signer.signAndWait(messages));
    for (int i = 0; i < requests.size(); i++) {
      if (outcomes.get(i) instanceof Store.Accepted accepted) {
        requests.get(i).reply().complete(accepted.messages());
      } else if (outcomes.get(i) instanceof Store.Refused refused) {
        requests.get(i).reply().completeExceptionally(refused.cause());
      }
    }
  }

  private void failAll(RuntimeException cause) {
    List<Request> failed;
    synchronized (this) {
      failed = Stream.concat(inHand.stream(), waiting.stream()).toList();
      waiting.clear();
      waitingMessages = 0;
      waitingBytes = 0;
    }
    failed.forEach(request -> request.reply().completeExceptionally(cause));
  }

  /** Takes no more, stores what it has for so long, and then fails the rest. */
  public void close(Duration limit, LongSupplier nanos) {
    long start = nanos.getAsLong();
    synchronized (this) {
      closed = true;
      try {
        for (long left = limit.toNanos(); running && left > 0; ) {
          NANOSECONDS.timedWait(this, left);
          left = limit.toNanos() - (nanos.getAsLong() - start);
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
    failAll(NodeThreads.closed());
  }
}
