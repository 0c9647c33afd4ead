package org.splicesig.kafka.internal;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.NoOffsetForPartitionException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.kafka.WorkerException;

/**
 * Decides where reading starts, and notices input that has gone unread. Kafka's own {@code
 * auto.offset.reset} treats a new group like one whose next record was deleted, and skips ahead for
 * both. So the consumer has it off, and throws in each case.
 */
final class ReadPositions {
  private static final Logger LOG = LoggerFactory.getLogger(ReadPositions.class);
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  private final Consumer<byte[], byte[]> consumer;
  private final PartitionBuffers buffers;
  private final Clients clients;

  ReadPositions(Consumer<byte[], byte[]> consumer, PartitionBuffers buffers, Clients clients) {
    this.consumer = consumer;
    this.buffers = buffers;
    this.clients = clients;
  }

  ConsumerRecords<byte[], byte[]> poll(Duration wait) throws WorkerException {
    try {
      ConsumerRecords<byte[], byte[]> records = consumer.poll(wait);
      // Asking may throw as a poll does, so it waits for a poll that has no records to lose.
      if (records.isEmpty() && !PartitionBuffers.POLLS_TELL_ENDS) {
        buffers.all().forEach(this::askPosition);
      }
      return records;
    } catch (NoOffsetForPartitionException e) {
      if (!clients.startsNewPartitions()) {
        throw e;
      }
      commitBeginnings(e.partitions());
    } catch (OffsetOutOfRangeException e) {
      e.offsetOutOfRangePartitions().forEach(buffers::missing);
    }
    return ConsumerRecords.empty();
  }

  private void askPosition(PartitionBuffer buffer) {
    try {
      buffer.reached(consumer.position(buffer.partition, Duration.ZERO));
    } catch (TimeoutException e) {
      LOG.trace("{} has no position yet", buffer.partition);
    }
  }

  /**
   * The start is committed, and not just sought, so that the group misses later records even if
   * they come and go while no worker runs. If this fails, the next poll throws again.
   */
  private void commitBeginnings(Set<TopicPartition> reported) throws WorkerException {
    Set<TopicPartition> fresh = new HashSet<>(reported);
    fresh.retainAll(buffers.partitions());
    try {
      // The report may be older than a commit.
      var committed = consumer.committed(fresh, TIMEOUT);
      fresh.removeIf(partition -> committed.get(partition) != null);
      Map<TopicPartition, OffsetAndMetadata> starts = new HashMap<>();
      consumer
          .beginningOffsets(fresh, TIMEOUT)
          .forEach((partition, first) -> starts.put(partition, new OffsetAndMetadata(first)));
      consumer.commitSync(starts, TIMEOUT);
      starts.forEach(
          (partition, start) -> {
            if (start.offset() > 0) {
              LOG.info(
                  "the group has no offset in {}, and starts at {}; earlier records are gone",
                  partition,
                  start.offset());
            }
          });
    } catch (KafkaException e) {
      if (KafkaFailures.isLasting(e)) {
        throw KafkaFailures.stop("cannot commit the group's first offsets", e);
      }
      LOG.debug("cannot commit the group's first offsets yet: {}", KafkaFailures.describe(e));
    }
  }

  /** Throws at a gap in the input, once all that was read before it is committed. */
  void stopAtGap() throws WorkerException {
    for (PartitionBuffer buffer : buffers.all()) {
      if (buffer.missingOffset != null && buffer.inputs.isEmpty()) {
        throw new WorkerException(
            ("the input has lost the record %1$s/%2$s/%3$s and maybe more, to retention or"
                    + " truncation; to go on without them, stop the workers and run"
                    + " kafka-consumer-groups.sh --bootstrap-server %4$s --group %5$s"
                    + " --topic %1$s:%2$s --reset-offsets --to-earliest --execute")
                .formatted(
                    buffer.partition.topic(),
                    buffer.partition.partition(),
                    buffer.missingOffset,
                    clients.brokers(),
                    clients.group()),
            null);
      }
    }
  }
}
