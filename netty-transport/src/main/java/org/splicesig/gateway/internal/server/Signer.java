package org.splicesig.gateway.internal.server;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.KeyStatus;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.QueueClosedException;
import org.splicesig.SignQueue;
import org.splicesig.SignStats;
import org.splicesig.SignedBatch;
import org.splicesig.SigningException;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;
import org.splicesig.VerifyingKey;
import org.splicesig.gateway.internal.config.Config;
import org.splicesig.gateway.internal.config.KeySettings;
import org.splicesig.gateway.internal.config.Limits;
import org.splicesig.gateway.internal.config.Names;
import org.splicesig.gateway.internal.failure.FatalErrors;
import org.splicesig.gateway.internal.federation.Signing;
import org.splicesig.gateway.internal.http.Problem;
import org.splicesig.splice.SigningMode;

/**
 * The signing queue that all connections share, kept alive across the key's failures and changes.
 *
 * <p>A request waits for as long as the key works, however slowly. Once the key is failing, none
 * waits longer than the key's deadline, though the queue would try each of its batches in turn.
 */
public final class Signer implements Signing {
  private static final Logger LOG = LoggerFactory.getLogger(Signer.class);
  private static final long RETRY_NANOS = SECONDS.toNanos(1);
  private static final List<Outgoing> PROBE =
      List.of(Outgoing.of(Message.of(new byte[0], Names.RESERVED + "health")));

  /** The key that signs now, and why it cannot, if it cannot. */
  public record Status(VerifyingKey key, String type, Optional<String> failure) {}

  private record Active(SignQueue queue, VerifyingKey key, KeySettings settings, long capacity) {}

  private record Waiter(CompletableFuture<SignedBatch> result, long since) {}

  private final Config config;
  private final TrustedKeys trusted;
  private final FatalErrors errors;
  private final Set<Waiter> waiters = ConcurrentHashMap.newKeySet();
  private final AtomicLong waiting = new AtomicLong();
  private final LongAdder signed = new LongAdder();
  private final List<SignQueue> retiring = new ArrayList<>();
  private long earlierRoots;
  private long earlierFailures;
  private volatile boolean closed;
  private volatile Active active;
  private volatile @Nullable String failure;
  private volatile long lastAnswerAt = System.nanoTime();

  /** Starts once the key has made a test signature. It signs only while it is {@code trusted}. */
  Signer(Config config, SigningKey key, TrustedKeys trusted, FatalErrors errors)
      throws IOException {
    this.errors = errors;
    this.config = config;
    this.trusted = trusted;
    active = start(key, config.key());
  }

  private Active start(SigningKey key, KeySettings settings) throws IOException {
    Limits limits = config.limits();
    long capacity = limits.queueMessages();
    if (config.mode() == SigningMode.SIMPLE) {
      // No more than a metered key can sign within its deadline.
      double perDeadline = settings.maxPerSecond() * settings.deadline().toMillis() / 1000;
      capacity = (long) Math.max(1, Math.min(limits.queueMessages(), perDeadline));
    }
    SignQueue.Builder builder =
        settings
            .limit(config.mode().builder(config.origin(), key))
            // Room for requests that were let in below the capacity, and have been parsed since.
            .maxMessages(2 * (limits.queueMessages() + limits.requestMessages()))
            .maxBytes(limits.memoryBytes());
    try {
      SignQueue queue = builder.start();
      errors.watch(queue.terminated());
      return new Active(queue, key.verifyingKey(), settings, capacity);
    } catch (SigningException e) {
      throw new IOException(
          config.file() + ": [key] cannot sign for signing.pub: " + e.getMessage(), e);
    }
  }

  /** Signs with {@code key} from now on, once it has made a test signature. It blocks. */
  void replace(SigningKey key, KeySettings settings) throws IOException {
    Active next = start(key, settings);
    SignQueue old;
    synchronized (this) {
      old = (closed ? next : active).queue();
      retiring.add(old);
      active = closed ? active : next;
    }
    old.close(config.limits().shutdown());
    synchronized (this) {
      retiring.remove(old);
      earlierRoots += old.stats().batches();
      earlierFailures += old.stats().failedBatches();
    }
  }

  /** Throws a 503 unless a request that came now would be taken. */
  public void requireRoom() {
    if (waiting.get() >= active.capacity()) {
      throw full();
    }
  }

  private static Problem full() {
    return Problem.unavailable("the signing queue is full");
  }

  // The cause may hold whatever a command printed, so it is for the log and for monitors.
  private static Problem keyFailed() {
    return Problem.unavailable("the key is failing; /v1/status has the cause");
  }

  @Override
  public CompletionStage<SignedBatch> sign(List<Outgoing> messages) {
    int count = messages.size();
    CompletionStage<SignedBatch> submitted = submit(messages);
    var waiter = new Waiter(new CompletableFuture<>(), System.nanoTime());
    waiting.addAndGet(count);
    waiters.add(waiter);
    errors.watch(
        submitted.whenComplete(
            (batch, cause) -> {
              waiters.remove(waiter);
              waiting.addAndGet(-count);
              if (count > 0) {
                note(cause);
              }
              if (cause != null) {
                waiter
                    .result()
                    .completeExceptionally(cause instanceof SigningException ? keyFailed() : cause);
              } else {
                signed.add(messages == PROBE ? 0 : count);
                waiter.result().complete(batch);
              }
            }));
    return waiter.result();
  }

  private CompletionStage<SignedBatch> submit(List<Outgoing> messages) {
    Active current = active;
    if (isRevoked(current.key())) {
      throw keyFailed();
    }
    try {
      return current.queue().trySubmitAll(messages).orElseThrow(Signer::full);
    } catch (QueueClosedException e) {
      if (current.queue() == active.queue()) {
        throw e;
      }
      return submit(messages);
    }
  }

  private boolean isRevoked(VerifyingKey key) {
    return trusted.status(config.origin(), key.id()) == KeyStatus.Untrusted.REVOKED;
  }

  private void note(@Nullable Throwable cause) {
    lastAnswerAt = System.nanoTime();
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
  @SuppressWarnings("FutureReturnValueIgnored") // A probe matters only for what note() makes of it.
  void tick() {
    Active current = active;
    long now = System.nanoTime();
    boolean failing = failure != null;
    if (failing) {
      giveUpOnWaiters(current.settings().deadline().toNanos());
    }
    long interval = failing ? RETRY_NANOS : current.settings().checkEvery().toNanos();
    if (interval > 0
        && now - lastAnswerAt >= interval
        && current.queue().stats().pending() == 0
        && !isRevoked(current.key())) {
      sign(PROBE);
    }
  }

  private void giveUpOnWaiters(long afterNanos) {
    long now = System.nanoTime();
    for (Waiter waiter : List.copyOf(waiters)) {
      if (now - waiter.since() >= afterNanos && waiters.remove(waiter)) {
        waiter.result().completeExceptionally(keyFailed());
      }
    }
  }

  public Status status() {
    Active current = active;
    String cause = isRevoked(current.key()) ? "the key has been revoked" : failure;
    return new Status(
        current.key(), current.settings().source().type(), Optional.ofNullable(cause));
  }

  public VerifyingKey key() {
    return active.key();
  }

  /** Returns how many messages have been accepted and have no result yet. */
  public long waiting() {
    return waiting.get();
  }

  /** Returns how many of the clients' messages have been signed. */
  public long signed() {
    return signed.sum();
  }

  /** Returns how many batches the keys have signed, those of probes included. */
  public synchronized long rootSignatures() {
    return earlierRoots + sum(SignStats::batches);
  }

  public synchronized long failedBatches() {
    return earlierFailures + sum(SignStats::failedBatches);
  }

  private long sum(ToLongFunction<SignStats> counter) {
    return Stream.concat(retiring.stream(), Stream.of(active.queue()))
        .map(SignQueue::stats)
        .mapToLong(counter)
        .sum();
  }

  /** Fails whatever is still waiting. */
  void close() {
    synchronized (this) {
      closed = true;
    }
    active.queue().close(Duration.ZERO);
  }
}
