package org.splicesig.federation.internal.send;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Throwables;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.KeyId;
import org.splicesig.KeyStatus;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.QueueClosedException;
import org.splicesig.SignQueue;
import org.splicesig.SignedBatch;
import org.splicesig.SigningException;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.internal.run.NodeThreads;
import org.splicesig.federation.model.Contexts;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.model.KeyLimits;
import org.splicesig.splice.SigningMode;

/**
 * The one signing queue that all of a node's work shares, across the key's failures and changes.
 *
 * <p>A caller waits for as long as the key works, however slowly. Once the key is failing, none
 * waits longer than the key's deadline, though the queue would try each of its batches in turn.
 */
public final class NodeSigner {
  private static final Logger LOG = LoggerFactory.getLogger(NodeSigner.class);
  private static final long RETRY_NANOS = SECONDS.toNanos(1);

  /** How long a key goes on signing while its successor is being opened. */
  private static final long HANDOVER_NANOS = SECONDS.toNanos(1);

  private static final List<Outgoing> PROBE =
      List.of(Outgoing.of(Message.of(new byte[0], Contexts.RESERVED + "health")));

  /**
   * What holds for every key.
   *
   * @param maxMessages with so many waiting, {@link #requireRoom} refuses
   */
  public record Settings(String origin, SigningMode mode, int maxMessages, long maxBytes) {}

  /** A queue, whose key has made a test signature. */
  public record KeyedQueue(SignQueue queue, VerifyingKey key, KeyLimits limits) {}

  /** The key that all of a store's processes are to sign with, and since when. */
  private record Expected(KeyId key, long since) {}

  private record Waiter(CompletableFuture<SignedBatch> result, long since) {}

  private final Settings settings;
  private final TrustedKeys trusted;
  private final NodeThreads threads;
  private final LongSupplier nanos;
  private final Set<Waiter> waiters = ConcurrentHashMap.newKeySet();
  private final AtomicLong waiting = new AtomicLong();
  private final LongAdder signed = new LongAdder();

  /** The active queue and any that are finishing; the counts of those before them come next. */
  @GuardedBy("this")
  private final List<SignQueue> open = new ArrayList<>();

  @GuardedBy("this")
  private long earlierRoots;

  @GuardedBy("this")
  private long earlierFailures;

  @GuardedBy("this")
  private boolean closed;

  private volatile KeyedQueue active;
  private volatile @Nullable Expected expected;
  private volatile @Nullable String failure;
  private volatile long lastAnswerAt;

  /**
   * Starts once the key has made a test signature. It stops signing with a key that {@code trusted}
   * calls revoked.
   */
  public NodeSigner(
      Settings settings,
      SigningKey key,
      KeyLimits limits,
      TrustedKeys trusted,
      NodeThreads threads,
      LongSupplier nanos) {
    this.settings = settings;
    this.trusted = trusted;
    this.threads = threads;
    this.nanos = nanos;
    active = start(key, limits);
    open.add(active.queue());
    lastAnswerAt = nanos.getAsLong();
  }

  /** Starts a queue for {@link #changeTo}, or throws {@link SigningException}. It blocks. */
  public KeyedQueue start(SigningKey key, KeyLimits limits) {
    SignQueue queue =
        limits
            .applyTo(settings.mode().builder(settings.origin(), key))
            // The bound is requireRoom's, which lets in a request of any size, and every handshake.
            .maxMessages(Integer.MAX_VALUE)
            .maxBytes(settings.maxBytes())
            .start();
    threads.watch(queue);
    return new KeyedQueue(queue, key.verifyingKey(), limits);
  }

  /** Signs with {@code next} from now on, and waits for the old key to finish what it has. */
  public void changeTo(KeyedQueue next) {
    KeyedQueue old;
    synchronized (this) {
      old = closed ? next : active;
      active = closed ? active : next;
      open.add(next.queue());
    }
    old.queue().close(old.limits().deadline().multipliedBy(3));
    synchronized (this) {
      open.remove(old.queue());
      earlierRoots += old.queue().stats().batches();
      earlierFailures += old.queue().stats().failedBatches();
    }
  }

  /** Throws if as much waits as may. */
  public void requireRoom() {
    double capacity = settings.maxMessages();
    if (settings.mode() == SigningMode.SIMPLE) {
      // Each message is a call to the key, so no more than a metered one can sign in its deadline.
      KeyLimits limits = active.limits();
      capacity = Math.min(capacity, limits.maxPerSecond() * limits.deadline().toMillis() / 1000);
    }
    if (waiting.get() >= Math.max(1, (long) capacity)) {
      throw full();
    }
  }

  /**
   * Returns how many stored bundles to sign again at once. In simple mode each is a call to the
   * key.
   */
  public int maxBundlesAtOnce() {
    return settings.mode() == SigningMode.SIMPLE ? 64 : Integer.MAX_VALUE;
  }

  private static FederationException full() {
    return new FederationException(FederationException.Reason.BUSY, "the signing queue is full");
  }

  private FederationException keyFailed() {
    return new FederationException(
        FederationException.Reason.KEY_FAILING, failure().orElse("the key is failing"));
  }

  /** Signs all the messages or none. It never blocks. */
  public CompletionStage<SignedBatch> sign(List<Outgoing> messages) {
    int count = messages.size();
    CompletionStage<SignedBatch> submitted = submit(messages);
    var waiter = new Waiter(new CompletableFuture<>(), nanos.getAsLong());
    waiting.addAndGet(count);
    waiters.add(waiter);
    submitted.whenComplete(
        (batch, cause) -> {
          waiters.remove(waiter);
          waiting.addAndGet(-count);
          if (count > 0) {
            noteAnswer(cause);
          }
          if (cause == null) {
            signed.add(messages == PROBE ? 0 : count);
            waiter.result().complete(batch);
          } else {
            waiter
                .result()
                .completeExceptionally(cause instanceof SigningException ? keyFailed() : cause);
          }
        });
    return waiter.result();
  }

  /** Waits for {@link #sign}, which the key's deadline bounds. */
  public SignedBatch signAndWait(List<Outgoing> messages) {
    try {
      return sign(messages).toCompletableFuture().join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(requireNonNullElse(e.getCause(), e));
      throw e;
    }
  }

  private CompletionStage<SignedBatch> submit(List<Outgoing> messages) {
    KeyedQueue current = active;
    if (objectionTo(current.key()).isPresent()) {
      throw keyFailed();
    }
    try {
      return current.queue().trySubmitAll(messages).orElseThrow(NodeSigner::full);
    } catch (QueueClosedException e) {
      if (current.equals(active)) {
        throw NodeThreads.closed();
      }
      return submit(messages); // The key has just changed.
    }
  }

  /** Has it soon sign nothing, unless it has this key by then. */
  public synchronized void expect(KeyId key) {
    if (expected == null || !expected.key.equals(key)) {
      expected = new Expected(key, nanos.getAsLong());
    }
  }

  private Optional<String> objectionTo(VerifyingKey key) {
    if (trusted.status(settings.origin(), key.id()) == KeyStatus.Untrusted.REVOKED) {
      return Optional.of("the key has been revoked");
    }
    return Optional.ofNullable(expected)
        .filter(it -> !it.key.equals(key.id()) && nanos.getAsLong() - it.since > HANDOVER_NANOS)
        .map(
            it ->
                "the current key is %s, and this process has only %s".formatted(it.key, key.id()));
  }

  private void noteAnswer(@Nullable Throwable cause) {
    lastAnswerAt = nanos.getAsLong();
    if (cause instanceof SigningException) {
      if (failure == null) {
        LOG.error("signing has stopped: {}", cause.getMessage());
      }
      failure = cause.getMessage();
    } else if (cause == null && failure != null) {
      failure = null;
      LOG.info("the key signs again");
    }
  }

  /** Fails what has waited too long, and tries an idle key. To be called many times a second. */
  public void poll() {
    KeyedQueue current = active;
    long now = nanos.getAsLong();
    boolean failing = failure != null;
    for (Waiter waiter : failing ? List.copyOf(waiters) : List.<Waiter>of()) {
      if (now - waiter.since() >= current.limits().deadline().toNanos() && waiters.remove(waiter)) {
        waiter.result().completeExceptionally(keyFailed());
      }
    }
    long interval = failing ? RETRY_NANOS : current.limits().checkEvery().toNanos();
    if (interval > 0 && now - lastAnswerAt >= interval && waiting.get() == 0) {
      sign(PROBE);
    }
  }

  /** Returns why the key cannot sign, if it cannot. */
  public Optional<String> failure() {
    return objectionTo(key()).or(() -> Optional.ofNullable(failure));
  }

  public VerifyingKey key() {
    return active.key();
  }

  /** Returns how many messages have been accepted and have no result yet. */
  public long waiting() {
    return waiting.get();
  }

  /** Returns how many messages have been signed, without the probes. */
  public long signed() {
    return signed.sum();
  }

  /** Returns how many batches the keys have signed, with the probes. */
  public synchronized long rootSignatures() {
    return earlierRoots + open.stream().mapToLong(queue -> queue.stats().batches()).sum();
  }

  public synchronized long failedBatches() {
    return earlierFailures + open.stream().mapToLong(queue -> queue.stats().failedBatches()).sum();
  }

  /** Signs what is waiting for so long, and then fails the rest. */
  public void close(Duration limit) {
    synchronized (this) {
      closed = true;
    }
    active.queue().close(limit);
  }
}
