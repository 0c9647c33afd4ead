package org.splicesig.kafka.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignQueue;
import org.splicesig.SignedBatch;
import org.splicesig.SpliceHint;
import org.splicesig.kafka.WorkerException;

/** Feeds records to a signing queue as it has room, and again if the key fails for them. */
public final class SignStage implements Stage {
  private static final Logger LOG = LoggerFactory.getLogger(SignStage.class);
  private static final long RETRY_PERIOD = SECONDS.toNanos(1);

  private final SignQueue queue;
  private final CompletableFuture<Void> terminated;
  private final String context;
  private final boolean valueOnly;
  private final long patience;

  /** Jobs that have no signatures yet, oldest first. */
  private final Set<Signing> unsigned = new LinkedHashSet<>();

  private boolean failing;
  private long firstFailedAt;
  private long lastFailedAt;

  /** Takes over {@code queue}, and closes it in the end. */
  public SignStage(SignQueue queue, String context, boolean valueOnly, Duration keyRetry) {
    this.queue = queue;
    this.terminated = queue.terminated().toCompletableFuture();
    this.context = context;
    this.valueOnly = valueOnly;
    this.patience = NANOSECONDS.convert(keyRetry);
  }

  @Override
  public Job begin(List<ConsumerRecord<byte[], byte[]>> records, long now) {
    List<SpliceHint> hints = List.of(SpliceHint.of(records.get(0).partition()));
    List<Outgoing> messages = new ArrayList<>(records.size());
    for (ConsumerRecord<byte[], byte[]> record : records) {
      Message message =
          binds(record)
              ? RecordMessages.bound(context, record.key(), record.value())
              : RecordMessages.unbound(context, record.value());
      messages.add(new Outgoing(message, hints));
    }
    var job = new Signing(records, messages);
    unsigned.add(job);
    return job;
  }

  /** An unbound tombstone could be repeated to delete any key, so none is made. */
  private boolean binds(ConsumerRecord<byte[], byte[]> record) {
    return !valueOnly || record.value() == null;
  }

  @Override
  public void step(long now) throws WorkerException {
    KafkaFailures.stopIfEnded("the signing queue", terminated);
    // The queue answers in order, so those that it holds or has just answered come first.
    for (var jobs = unsigned.iterator(); jobs.hasNext(); ) {
      Signing job = jobs.next();
      if (job.attempt != null) {
        if (job.attempt.isDone() && collect(job, job.attempt, now)) {
          jobs.remove();
        }
      } else if ((failing && now - lastFailedAt < RETRY_PERIOD) || !job.submit()) {
        return;
      }
    }
  }

  private boolean collect(Signing job, CompletableFuture<SignedBatch> attempt, long now)
      throws WorkerException {
    job.attempt = null;
    try {
      job.signed = attempt.join();
    } catch (CompletionException e) {
      failed(e, now);
      return false;
    }
    if (failing) {
      LOG.info("the key signs again");
      failing = false;
    }
    return true;
  }

  private void failed(CompletionException failure, long now) throws WorkerException {
    String cause = (failure.getCause() == null ? failure : failure.getCause()).getMessage();
    if (!failing) {
      failing = true;
      firstFailedAt = now;
      LOG.warn("{}", cause);
    }
    lastFailedAt = now;
    if (now - firstFailedAt >= patience) {
      long seconds = NANOSECONDS.toSeconds(now - firstFailedAt);
      throw new WorkerException("gave up on the key after " + seconds + " s: " + cause, failure);
    }
  }

  @Override
  public void close() {
    queue.close(Duration.ZERO);
  }

  private final class Signing implements Job {
    private final List<ConsumerRecord<byte[], byte[]>> records;
    private final List<Outgoing> messages;
    private @Nullable CompletableFuture<SignedBatch> attempt;
    private @Nullable SignedBatch signed;

    Signing(List<ConsumerRecord<byte[], byte[]>> records, List<Outgoing> messages) {
      this.records = records;
      this.messages = messages;
    }

    boolean submit() {
      attempt = queue.trySubmitAll(messages).map(CompletionStage::toCompletableFuture).orElse(null);
      return attempt != null;
    }

    /** A signature is written only now: a post-quantum one can be many times its record's size. */
    @Override
    public @Nullable Outcome outcome(int index, long now) {
      return signed == null
          ? null
          : new Outcome.Passed(signed.cut(index), context, binds(records.get(index)));
    }

    @Override
    public void cancel() {
      unsigned.remove(this);
    }
  }
}
