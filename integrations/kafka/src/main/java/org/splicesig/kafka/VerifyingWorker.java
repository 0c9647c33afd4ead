package org.splicesig.kafka;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.splicesig.Fork;
import org.splicesig.TrustedKeys;
import org.splicesig.VerifyQueue;
import org.splicesig.VerifyStats;
import org.splicesig.kafka.internal.ContextRule;
import org.splicesig.kafka.internal.RecordPolicy;
import org.splicesig.kafka.internal.TopicRoute;
import org.splicesig.kafka.internal.VerifyStage;
import org.splicesig.kafka.internal.WorkerThread;
import org.splicesig.splice.SplicedVerifier;

/**
 * Verifies records lazily. A valid one goes to the output with its evidence as the signature, so it
 * passes the standalone check. Any other goes to the rejected topic as it came, with {@link
 * SignedRecords#VERDICT}. An offset is committed only when all before it are settled.
 */
public final class VerifyingWorker extends Worker {
  private final VerifyQueue queue;

  private VerifyingWorker(WorkerThread runner, VerifyQueue queue) {
    super(runner);
    this.queue = queue;
  }

  /** Returns a builder. {@code keys} is live: a change counts for each record written after it. */
  public static Builder builder(TrustedKeys keys) {
    return new Builder(requireNonNull(keys));
  }

  /**
   * Returns the lazy queue's counters, for its root checks and forks. Its verdicts are not the last
   * word on a record whose key changed or was waited for; {@link #stats} has those.
   */
  public VerifyStats queueStats() {
    return queue.stats();
  }

  /**
   * Options. A value out of range throws {@link IllegalArgumentException}. A builder is for one
   * thread, and can be used again.
   */
  public static final class Builder {
    private final TrustedKeys keys;
    private @Nullable String context;
    private boolean contextChosen;
    private UnboundRecords unbound = UnboundRecords.VALUES;
    private Duration idleDelay = Duration.ofMillis(100);
    private Duration keyWait = Duration.ZERO;
    private long maxBytes = DEFAULT_MAX_BYTES;
    private Consumer<Fork> onFork = fork -> {};

    private Builder(TrustedKeys keys) {
      this.keys = keys;
    }

    /**
     * Rejects records of any other context, as {@code invalid}. A signer's default context is the
     * name of its input topic. A worker needs this or {@link #anyContext}; the later call counts.
     */
    public Builder requireContext(String context) {
      this.context = ContextRule.require(context);
      this.contextChosen = true;
      return this;
    }

    /** Takes any context, so a record that was signed for another topic is valid in this one. */
    public Builder anyContext() {
      this.context = null;
      this.contextChosen = true;
      return this;
    }

    /**
     * Takes these unbound records, and rejects the others as {@code invalid}. The default is {@link
     * UnboundRecords#VALUES}.
     */
    public Builder unbound(UnboundRecords taken) {
      this.unbound = requireNonNull(taken);
      return this;
    }

    /**
     * Lets a record wait this long for a newer root whose check settles it too: 100 ms by default.
     * The check and the commit come on top.
     */
    public Builder idleDelay(Duration delay) {
      checkArgument(!delay.isNegative(), "the idle delay is negative");
      this.idleDelay = delay;
      return this;
    }

    /**
     * Waits for an unknown key to be trusted, until this long after the worker first missed it; by
     * default not at all. The record's partition waits with it, and no other does.
     */
    public Builder keyWait(Duration bound) {
      checkArgument(!bound.isNegative(), "the time to wait for a key is negative");
      this.keyWait = bound;
      return this;
    }

    /**
     * Pauses reading when uncommitted records take this much memory: 64 KiB to 1 TiB, 64 MiB by
     * default. One poll can exceed it, and the lazy queue may take as much again.
     */
    public Builder maxBytes(long bytes) {
      this.maxBytes = checkMaxBytes(bytes);
      return this;
    }

    /**
     * Gives {@code listener} each fork that the worker comes across, on the lazy queue's thread, so
     * it must not block. The records keep their verdicts.
     */
    public Builder onFork(Consumer<Fork> listener) {
      this.onFork = requireNonNull(listener);
      return this;
    }

    /**
     * Checks the topics, and starts a worker. Unless {@code kafka} names a group, it is {@code
     * splicesig-verify:<from>:<to>}.
     *
     * @throws IllegalArgumentException if a topic's name is not one that Kafka allows, or two are
     *     the same
     * @throws IllegalStateException without {@link #requireContext} or {@link #anyContext}
     * @throws WorkerException if Kafka does not answer within seconds or refuses, a topic is
     *     missing, or {@code to} has fewer partitions than {@code from}
     */
    public VerifyingWorker start(KafkaSettings kafka, String from, String to, String rejected)
        throws WorkerException {
      checkState(
          contextChosen,
          "call requireContext with the context that the records were signed for, or anyContext");
      var route = new TopicRoute(from, to, requireNonNull(rejected));
      VerifyQueue queue =
          SplicedVerifier.builder(keys)
              .idleDelay(idleDelay)
              .maxBytes(maxBytes)
              .onFork(onFork)
              .start();
      var stage = new VerifyStage(queue, keys, new RecordPolicy(context, unbound), keyWait);
      return new VerifyingWorker(
          WorkerThread.start(kafka.clients("verify", route), route, stage, maxBytes), queue);
    }
  }
}
