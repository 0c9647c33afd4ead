package org.splicesig.federation.internal.send;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.splicesig.Outgoing;
import org.splicesig.SignedBatch;
import org.splicesig.SignedMessage;
import org.splicesig.SpliceHint;
import org.splicesig.federation.internal.run.NodeThreads;
import org.splicesig.federation.internal.run.QuietClients;
import org.splicesig.federation.internal.store.LeafOrder;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.trust.LiveTrust;
import org.splicesig.federation.internal.wire.Bundles;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.model.Members;

/**
 * Takes the requests that are waiting, signs them as one batch, stores them in one transaction, and
 * repeats. One batch at a time keeps the store in the order of each client's calls, and lets the
 * next batch grow for as long as the key and the disk take.
 *
 * <p>A crash before the store has synced loses only what was neither answered nor transmitted.
 * After it, the messages go out even if the answer does not, and a repeat with the same id gets
 * that answer.
 */
public final class SendQueue {
  private static final long BATCH_COST = 16 << 20;

  /** While clients share the queue, batches are short, since each waits for the one under way. */
  private static final long SHARED_BATCH_COST = 128L * SendTurns.MESSAGE_COST;

  private static final long SHARED_NANOS = SECONDS.toNanos(10);

  /** About how long a unit of cost takes to store. */
  private static final long NANOS_PER_COST = 40;

  /** After a batch of so many requests, more are likely to be on their way. */
  private static final int CROWD = 32;

  /** With so many messages, a root signature and a sync cost each of them little. */
  private static final int WORTHWHILE = 192;

  private static final int MAX_GATHERING_MILLIS = 16;
  private static final int MAX_PAUSE_MILLIS = 4;

  private final Store store;
  private final NodeSigner signer;
  private final Executor executor;
  private final LiveTrust trust;
  private final QuietClients quiet;
  private final LongSupplier nanos;

  @GuardedBy("this")
  private final SendTurns waiting;

  /** The requests of the batch that is being signed and stored; none if no thread is at work. */
  @GuardedBy("this")
  private List<SendTurns.Request> inHand = List.of();

  @GuardedBy("this")
  private boolean running;

  @GuardedBy("this")
  private @Nullable String lastClient;

  /** Until when the queue counts as shared, as two clients have followed each other. */
  @GuardedBy("this")
  private long sharedUntil;

  /** The client whose requests are passed over, and until when. */
  @GuardedBy("this")
  private String resting = "";

  @GuardedBy("this")
  private long restsUntil;

  /** How long the last batch took to sign. For the thread that is at work. */
  private volatile long signingNanos;

  private final SentCounts sent = new SentCounts();

  /** How many batches have been taken in hand. */
  @GuardedBy("this")
  private long batches;

  @GuardedBy("this")
  private boolean closed;

  public SendQueue(
      Store store,
      NodeSigner signer,
      LiveTrust trust,
      Executor executor,
      QuietClients quiet,
      LongSupplier nanos,
      int maxMessages,
      long maxBytes) {
    this.store = store;
    this.signer = signer;
    this.executor = executor;
    this.trust = trust;
    this.nanos = nanos;
    waiting = new SendTurns(maxMessages, maxBytes);
    sharedUntil = nanos.getAsLong();
    restsUntil = sharedUntil;
    this.quiet = quiet;
  }

  /** Throws unless a request that came now would be taken. */
  public synchronized void requireRoom(String client) {
    if (closed) {
      throw NodeThreads.closed();
    }
    store.requireRoom();
    if (!waiting.hasRoomFor(client)) {
      throw new FederationException(
          FederationException.Reason.BUSY, "the queue of messages to send is full");
    }
  }

  /** Gives each draft's signed message, once all are on the disk. It never blocks. */
  public CompletionStage<List<SignedMessage>> send(String client, List<Draft> drafts) {
    long bytes = 0;
    for (Draft draft : drafts) {
      bytes += Bundles.weight(draft.message());
    }
    var request = new SendTurns.Request(client, drafts, bytes, new CompletableFuture<>());
    synchronized (this) {
      requireRoom(client);
      if (!running) {
        executor.execute(this::run);
        running = true;
      }
      if (!waiting.has(client)) {
        quiet.note(client);
        notifyAll();
      }
      waiting.add(request);
      if (lastClient != null && !lastClient.equals(client)) {
        sharedUntil = nanos.getAsLong() + SHARED_NANOS;
      }
      lastClient = client;
    }
    return request.reply();
  }

  private void run() {
    for (List<SendTurns.Request> batch = takeBatch(); !batch.isEmpty(); batch = takeBatch()) {
      try {
        signAndStore(batch);
      } catch (RuntimeException e) {
        // Those behind fail too. They would overtake these, or wait for a key that hangs once more.
        failAll(e);
      }
    }
  }

  /**
   * Lets a crowd's batch grow for as long as requests keep coming. With a quick key and disk, a
   * batch would otherwise be only the few that came during the last.
   */
  @GuardedBy("this")
  private void gather() {
    try {
      for (int millis = 0, idle = 0;
          millis < MAX_GATHERING_MILLIS
              && idle < MAX_PAUSE_MILLIS
              && !closed
              && waiting.messages() < WORTHWHILE;
          millis++) {
        long seen = waiting.messages();
        wait(1);
        idle = waiting.messages() > seen ? 0 : idle + 1;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Waits while the only client with requests is resting. */
  @GuardedBy("this")
  private void awaitTurn() {
    try {
      for (long left = restsUntil - nanos.getAsLong();
          left > 0 && !closed && waiting.hasOnly(resting);
          left = restsUntil - nanos.getAsLong()) {
        NANOSECONDS.timedWait(this, left);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Has a client rest whose large batch has just kept the store for so long, if it has more. */
  private synchronized void rest(List<SendTurns.Request> batch, long worked) {
    String client = Collections.max(batch, comparingLong(SendTurns.Request::cost)).client();
    long cost = batch.stream().mapToLong(SendTurns.Request::cost).sum();
    if (cost >= SHARED_BATCH_COST && waiting.has(client)) {
      resting = client;
      restsUntil = nanos.getAsLong() + quiet.restAfter(client, worked);
    }
  }

  private synchronized List<SendTurns.Request> takeBatch() {
    if (inHand.size() >= CROWD) {
      gather();
    }
    // With a slow key a short batch would be no quicker, so it may take as long to store as to
    // sign.
    long shared = Math.max(SHARED_BATCH_COST, signingNanos / NANOS_PER_COST);
    awaitTurn();
    long cost = isShared() ? Math.min(BATCH_COST, shared) : BATCH_COST;
    inHand = waiting.take(cost, closed || nanos.getAsLong() - restsUntil >= 0 ? null : resting);
    running = !inHand.isEmpty();
    batches++;
    notifyAll(); // Closing waits for the last batch.
    return inHand;
  }

  private void signAndStore(List<SendTurns.Request> requests) {
    List<List<Draft>> drafts = Lists.transform(requests, SendTurns.Request::drafts);
    List<Draft> all = ImmutableList.copyOf(Iterables.concat(drafts));
    var order = new LeafOrder(all);
    List<Outgoing> messages = withHints(order.sort(all));
    long start = nanos.getAsLong();
    SignedBatch signed = signer.signAndWait(messages);
    signingNanos = nanos.getAsLong() - start;
    List<Store.Sent> outcomes = store.send(drafts, order, signed, trust.roster());
    rest(requests, nanos.getAsLong() - start - signingNanos);
    sent.add(messages);
    for (int i = 0; i < requests.size(); i++) {
      if (outcomes.get(i) instanceof Store.Accepted accepted) {
        requests.get(i).reply().complete(accepted.messages());
      } else if (outcomes.get(i) instanceof Store.Refused refused) {
        requests.get(i).reply().completeExceptionally(refused.cause());
      }
    }
  }

  /**
   * Gives each peer as a splice hint, so that its batch is spliced to the last one that it was
   * sent. Once is enough. The members may change before the batch is stored, which costs a root
   * check.
   */
  private List<Outgoing> withHints(List<Draft> drafts) {
    Set<String> listed = new HashSet<>();
    drafts.stream()
        .filter(draft -> draft.to() == null)
        .forEach(draft -> listed.add(draft.message().context()));
    Map<String, Members> members =
        listed.isEmpty() ? new HashMap<>() : new HashMap<>(store.conversations().members(listed));
    Set<String> hinted = new HashSet<>();
    List<Outgoing> messages = new ArrayList<>(drafts.size());
    for (Draft draft : drafts) {
      List<String> to = draft.to();
      if (to == null) {
        Members rule = requireNonNullElse(members.remove(draft.message().context()), Members.NONE);
        to = rule.via().map(List::of).orElse(rule.origins());
      }
      List<SpliceHint> hints = new ArrayList<>(0);
      for (String peer : to) {
        if (hinted.add(peer)) {
          hints.add(SpliceHint.of(peer));
        }
      }
      messages.add(new Outgoing(draft.message(), hints));
    }
    return messages;
  }

  /** Returns whether several clients have sent lately. */
  public synchronized boolean isShared() {
    return nanos.getAsLong() - sharedUntil < 0;
  }

  public SentCounts sent() {
    return sent;
  }

  /**
   * Waits until the batch that is being signed or stored, if any, has been stored or has failed.
   */
  public synchronized void awaitStored() {
    try {
      for (long inHandNow = batches; running && batches == inHandNow; ) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw NodeThreads.closed();
    }
  }

  private void failAll(RuntimeException cause) {
    List<SendTurns.Request> failed;
    synchronized (this) {
      failed = Stream.concat(inHand.stream(), waiting.take(Long.MAX_VALUE, null).stream()).toList();
    }
    failed.forEach(request -> request.reply().completeExceptionally(cause));
  }

  /** Takes no more, stores what it has for so long, and then fails the rest. */
  public void close(Duration limit) {
    long start = nanos.getAsLong();
    synchronized (this) {
      closed = true;
      notifyAll(); // A rest ends now.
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
