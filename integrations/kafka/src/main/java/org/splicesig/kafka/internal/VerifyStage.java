package org.splicesig.kafka.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.cache.CacheBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.Group;
import org.splicesig.KeyId;
import org.splicesig.KeyStatus;
import org.splicesig.MalformedException;
import org.splicesig.TrustedKeys;
import org.splicesig.Verdict;
import org.splicesig.Verifier;
import org.splicesig.VerifyQueue;
import org.splicesig.kafka.WorkerException;

/** Hands records to a lazy verifier, and holds back those whose key may yet come. */
public final class VerifyStage implements Stage {
  private static final Logger LOG = LoggerFactory.getLogger(VerifyStage.class);

  /** Records choose their keys' ids, so only this many are remembered. */
  private static final int MAX_MISSED_KEYS = 4096;

  private static final long WARNING_PERIOD = Duration.ofSeconds(10).toNanos();

  private record KeyName(String origin, KeyId id) {}

  private final VerifyQueue queue;
  private final CompletableFuture<Void> terminated;
  private final TrustedKeys keys;
  private final Verifier standalone;
  private final RecordPolicy policy;
  private final long keyWait;
  private final Map<KeyName, Long> firstMissedAt =
      CacheBuilder.newBuilder().maximumSize(MAX_MISSED_KEYS).<KeyName, Long>build().asMap();
  private @Nullable Long lastWarnedAt;

  /** Takes over {@code queue}, which must trust {@code keys}, and closes it in the end. */
  public VerifyStage(VerifyQueue queue, TrustedKeys keys, RecordPolicy policy, Duration keyWait) {
    this.queue = queue;
    this.terminated = queue.terminated().toCompletableFuture();
    this.keys = keys;
    this.standalone = Verifier.of(keys);
    this.policy = policy;
    this.keyWait = NANOSECONDS.convert(keyWait);
  }

  @Override
  public Job begin(List<ConsumerRecord<byte[], byte[]>> records, long now) {
    var job = new Verifying(Group.of(records.get(0).partition()), now);
    for (ConsumerRecord<byte[], byte[]> record : records) {
      job.checks.add(check(record, job.partition));
    }
    return job;
  }

  /** A full queue makes room by checking its oldest, so {@code submit} waits for no outsider. */
  private Check check(ConsumerRecord<byte[], byte[]> record, Group partition) {
    RecordClaim claim;
    try {
      claim = RecordClaim.read(record.headers(), record.key(), record.value());
    } catch (MalformedException e) {
      return new Decided(new Outcome.Rejected("malformed", e.reason()));
    }
    Optional<String> objection = policy.objection(claim);
    if (objection.isPresent()) {
      return new Decided(new Outcome.Rejected("invalid", objection.get()));
    }
    return new Submitted(claim, queue.submit(claim.signed(), partition).verdict());
  }

  @Override
  public void step(long now) throws WorkerException {
    KafkaFailures.stopIfEnded("the verifying queue", terminated);
  }

  @Override
  public void close() {
    queue.close(Duration.ZERO);
  }

  private interface Check {
    @Nullable Outcome outcome(long now, long arrivedAt);
  }

  private record Decided(Outcome outcome) implements Check {
    @Override
    public Outcome outcome(long now, long arrivedAt) {
      return outcome;
    }
  }

  private final class Submitted implements Check {
    private final RecordClaim claim;
    private final CompletableFuture<Verdict> lazy;

    Submitted(RecordClaim claim, CompletionStage<Verdict> lazy) {
      this.claim = claim;
      this.lazy = lazy.toCompletableFuture();
    }

    @Override
    public @Nullable Outcome outcome(long now, long arrivedAt) {
      if (!lazy.isDone()) {
        return null;
      }
      Verdict verdict = isStale(lazy.join()) ? standalone.verify(claim.signed()) : lazy.join();
      if (verdict instanceof Verdict.Valid valid) {
        return new Outcome.Passed(valid.splitEvidence().get(0), claim.context(), claim.bound());
      }
      if (verdict instanceof Verdict.UnknownKey unknown && isAwaited(unknown, now, arrivedAt)) {
        return null;
      }
      return new Outcome.Rejected(verdict.name(), verdict.reason());
    }
  }

  /** A verdict can wait long in its buffer, while its key comes or goes. */
  private boolean isStale(Verdict verdict) {
    if (verdict instanceof Verdict.Valid valid) {
      return !(keys.status(valid.origin(), valid.keyId()) instanceof KeyStatus.Trusted);
    }
    return verdict instanceof Verdict.UnknownKey unknown
        && keys.status(unknown.origin(), unknown.keyId()) != KeyStatus.Untrusted.UNKNOWN;
  }

  /**
   * The wait counts from when the key's first record was read. So a key that never comes costs one
   * wait, and so do any number of made-up keys that were read together.
   */
  private boolean isAwaited(Verdict.UnknownKey unknown, long now, long arrivedAt) {
    var name = new KeyName(unknown.origin(), unknown.keyId());
    Long first = firstMissedAt.putIfAbsent(name, arrivedAt);
    if (first == null && (lastWarnedAt == null || now - lastWarnedAt >= WARNING_PERIOD)) {
      lastWarnedAt = now;
      LOG.warn("{}", unknown.reason());
    }
    return now - (first == null ? arrivedAt : first) < keyWait;
  }

  private final class Verifying implements Job {
    private final Group partition;
    private final List<Check> checks = new ArrayList<>();
    private final long arrivedAt;
    private boolean forced;

    Verifying(Group partition, long arrivedAt) {
      this.arrivedAt = arrivedAt;
      this.partition = partition;
    }

    @Override
    public @Nullable Outcome outcome(int index, long now) {
      return checks.get(index).outcome(now, arrivedAt);
    }

    @Override
    public void hurry() {
      if (!forced) {
        forced = true;
        queue.force(partition);
      }
    }
  }
}
