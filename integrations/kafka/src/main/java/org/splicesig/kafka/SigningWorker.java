package org.splicesig.kafka;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.splicesig.SignQueue;
import org.splicesig.SignStats;
import org.splicesig.SigningException;
import org.splicesig.kafka.internal.ContextRule;
import org.splicesig.kafka.internal.SignStage;
import org.splicesig.kafka.internal.TopicRoute;
import org.splicesig.kafka.internal.WorkerThread;

/**
 * Signs each record's key and value, and gives the record the headers of {@link SignedRecords} in
 * place of any that it had. Each worker has its own trees, and the partition is the splice hint.
 */
public final class SigningWorker extends Worker {
  private final SignQueue queue;

  private SigningWorker(WorkerThread runner, SignQueue queue) {
    super(runner);
    this.queue = queue;
  }

  /**
   * Returns a builder of workers that each start a queue from {@code queue}, such as {@code
   * SplicedSigner.builder(origin, key)}. That sets the origin, key, mode, batch size and rate. It
   * is kept, not copied, so a change to it counts for workers that are started later. A worker
   * closes its own queue.
   */
  public static Builder builder(SignQueue.Builder queue) {
    return new Builder(requireNonNull(queue));
  }

  /** Returns the queue's counters. A record is signed twice if its partition moves uncommitted. */
  public SignStats queueStats() {
    return queue.stats();
  }

  /**
   * Options. A value out of range throws {@link IllegalArgumentException}. A builder is for one
   * thread, and can be used again.
   */
  public static final class Builder {
    private final SignQueue.Builder queue;
    private @Nullable String context;
    private @Nullable String rejected;
    private boolean valueOnly;
    private Duration keyRetry = Duration.ofMinutes(1);
    private long maxBytes = DEFAULT_MAX_BYTES;

    private Builder(SignQueue.Builder queue) {
      this.queue = queue;
    }

    /**
     * Signs in this context, not the input topic's name. It has at most 255 bytes of UTF-8, and may
     * not start with {@code splicesig/}.
     */
    public Builder context(String context) {
      this.context = ContextRule.require(context);
      return this;
    }

    /**
     * Leaves records {@linkplain UnboundRecords unbound}, for a pipeline that changes their keys
     * before they are verified. A tombstone's key is signed all the same.
     */
    public Builder valueOnly() {
      this.valueOnly = true;
      return this;
    }

    /**
     * Names a topic for records that the output refuses, such as those that are too large once
     * signed. Without one the worker stops at such a record.
     */
    public Builder rejected(String topic) {
      this.rejected = requireNonNull(topic);
      return this;
    }

    /**
     * Tries a failing key again once a second for this long, a minute by default. Then the worker
     * stops, so that its partitions go to one whose key works.
     */
    public Builder keyRetry(Duration patience) {
      checkArgument(!patience.isNegative(), "the time to retry the key is negative");
      this.keyRetry = patience;
      return this;
    }

    /**
     * Pauses reading when uncommitted records take this much memory: 64 KiB to 1 TiB, 64 MiB by
     * default. One poll can exceed it.
     */
    public Builder maxBytes(long bytes) {
      this.maxBytes = checkMaxBytes(bytes);
      return this;
    }

    /**
     * Tests the key, checks the topics, and starts a worker. Unless {@code kafka} names a group, it
     * is {@code splicesig-sign:<from>:<to>}.
     *
     * @throws IllegalArgumentException if a topic's name is not one that Kafka allows, or two are
     *     the same
     * @throws SigningException if the key's test signature fails
     * @throws WorkerException if Kafka does not answer within seconds or refuses, a topic is
     *     missing, or {@code to} has fewer partitions than {@code from}
     */
    public SigningWorker start(KafkaSettings kafka, String from, String to) throws WorkerException {
      var route = new TopicRoute(from, to, rejected);
      SignQueue started = queue.start();
      var stage = new SignStage(started, context == null ? from : context, valueOnly, keyRetry);
      return new SigningWorker(
          WorkerThread.start(kafka.clients("sign", route), route, stage, maxBytes), started);
    }
  }
}
