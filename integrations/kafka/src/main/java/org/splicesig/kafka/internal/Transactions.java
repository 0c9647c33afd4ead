package org.splicesig.kafka.internal;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.kafka.WorkerException;

/**
 * Commits one transaction at a time. After a failure that leaves any doubt it gives up its
 * producer, and is then closed: opening it again fences that producer and ends its transaction, one
 * way or the other.
 */
final class Transactions implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Transactions.class);

  private record Refusal(OutputRecord output, Exception failure) {}

  private final Supplier<Producer<byte[], byte[]>> producers;
  private @Nullable Producer<byte[], byte[]> producer;

  /** Takes a source of producers that all have one transactional id. */
  Transactions(Supplier<Producer<byte[], byte[]>> producers) {
    this.producers = producers;
  }

  boolean isOpen() {
    return producer != null;
  }

  /** Throws {@link KafkaException} if it fails, and must then be closed. */
  void open() {
    producer = producers.get();
    producer.initTransactions();
  }

  /**
   * Returns true if the contents are committed. Otherwise they are aborted if this is still open,
   * and in doubt if not.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The commit fails if any send has.
  boolean commit(TransactionContents contents, ConsumerGroupMetadata member)
      throws WorkerException {
    Producer<byte[], byte[]> open = requireNonNull(producer);
    // Only the first is believed: the records that it drags down are given the same exception.
    var refusal = new AtomicReference<@Nullable Refusal>();
    try {
      open.beginTransaction();
      for (OutputRecord output : contents.outputs) {
        open.send(
            output.record(),
            (where, failure) -> {
              if (failure != null && KafkaFailures.blamesRecord(failure)) {
                refusal.compareAndSet(null, new Refusal(output, failure));
              }
            });
      }
      open.sendOffsetsToTransaction(contents.offsets, member);
      open.commitTransaction();
      return true;
    } catch (KafkaException | IllegalStateException e) {
      // After a timeout the commit may yet go through, and the client allows no abort.
      boolean aborted = !(e instanceof TimeoutException) && abort(open);
      Refusal refused = refusal.get();
      if (refused == null && KafkaFailures.isLasting(e)) {
        throw KafkaFailures.stop("Kafka refuses the transaction", e);
      }
      boolean expected = refused != null || KafkaFailures.has(e, CommitFailedException.class);
      if (!aborted || !expected) {
        LOG.warn("a transaction failed, and will be made good: {}", KafkaFailures.describe(e));
        close();
      }
      // Kafka refuses a batch whole, and its first record may be a small one. The loop sends less
      // after each failure, until the record that is to blame goes alone.
      if (refused != null
          && (contents.outputs.size() == 1
              || !(refused.failure instanceof RecordBatchTooLargeException))) {
        refused.output.refused(refused.failure);
      }
      return false;
    }
  }

  private static boolean abort(Producer<?, ?> producer) {
    try {
      producer.abortTransaction();
      return true;
    } catch (KafkaException | IllegalStateException e) {
      LOG.debug("the abort failed too: {}", KafkaFailures.describe(e));
      return false;
    }
  }

  @Override
  public void close() {
    if (producer != null) {
      producer.close(Duration.ZERO);
      producer = null;
    }
  }
}
