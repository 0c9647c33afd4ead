package org.splicesig.kafka.internal;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.splicesig.spi.LeastVersion;

/** A buffer for each partition that the worker has, within a bound on their memory. */
final class PartitionBuffers implements ConsumerRebalanceListener {
  /** From kafka-clients 4.0, a poll says where reading goes on. */
  static final boolean POLLS_TELL_ENDS =
      LeastVersion.has(() -> ConsumerRecords.empty().nextOffsets());

  private final Map<TopicPartition, PartitionBuffer> buffers = new HashMap<>();
  private final Stage stage;
  private final long maxBytes;
  private int turn;
  private long written;
  private long rejected;

  PartitionBuffers(Stage stage, long maxBytes) {
    this.stage = stage;
    this.maxBytes = maxBytes;
  }

  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
    partitions.forEach(partition -> buffers.computeIfAbsent(partition, PartitionBuffer::new));
  }

  /** Also called for partitions that are lost. The next owner starts from the last commit. */
  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
    for (TopicPartition partition : partitions) {
      PartitionBuffer buffer = buffers.remove(partition);
      if (buffer != null) {
        buffer.inputs.forEach(input -> input.job.cancel());
      }
    }
  }

  void add(ConsumerRecords<byte[], byte[]> records, long now) {
    for (TopicPartition partition : records.partitions()) {
      requireNonNull(buffers.get(partition)).add(records.records(partition), stage, now);
    }
    if (POLLS_TELL_ENDS) {
      records
          .nextOffsets()
          .forEach((partition, end) -> requireNonNull(buffers.get(partition)).end = end);
    }
  }

  /**
   * Pauses each partition that has used its share, so that one that is stuck holds up no other. The
   * shares add up to half the bound, since a buffer overshoots by up to one poll.
   */
  void throttle(Consumer<?, ?> consumer) {
    boolean allFull = bytes() >= maxBytes;
    for (PartitionBuffer buffer : buffers.values()) {
      boolean full =
          allFull || buffer.missingOffset != null || buffer.bytes() > maxBytes / 2 / buffers.size();
      if (full != buffer.paused) {
        buffer.paused = full;
        if (full) {
          consumer.pause(List.of(buffer.partition));
        } else {
          consumer.resume(List.of(buffer.partition));
        }
      }
    }
  }

  /** Reads no more of a partition, as the input does not have its next offset. */
  void missing(TopicPartition partition, long offset) {
    PartitionBuffer buffer = buffers.get(partition);
    if (buffer != null) {
      buffer.missingOffset = offset;
    }
  }

  Collection<PartitionBuffer> all() {
    return buffers.values();
  }

  /** Returns the buffers, with another one first each time. */
  List<PartitionBuffer> inTurn() {
    List<PartitionBuffer> all = new ArrayList<>(buffers.values());
    Collections.rotate(all, turn++);
    return all;
  }

  /** Takes offsets that are known to be committed; null stands for none. */
  void committed(Map<TopicPartition, ? extends @Nullable OffsetAndMetadata> offsets) {
    for (PartitionBuffer buffer : buffers.values()) {
      OffsetAndMetadata offset = offsets.get(buffer.partition);
      if (offset != null) {
        buffer.committed(offset.offset(), this::count);
      }
    }
  }

  private void count(InputRecord input) {
    if (input.rejected) {
      rejected++;
    } else {
      written++;
    }
  }

  Set<TopicPartition> partitions() {
    return buffers.keySet();
  }

  long written() {
    return written;
  }

  long rejected() {
    return rejected;
  }

  long records() {
    return buffers.values().stream().mapToLong(buffer -> buffer.inputs.size()).sum();
  }

  long bytes() {
    return buffers.values().stream().mapToLong(PartitionBuffer::bytes).sum();
  }
}
