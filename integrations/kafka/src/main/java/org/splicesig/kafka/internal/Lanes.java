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

/** A lane for each partition that the worker has, within a bound on their memory. */
final class Lanes implements ConsumerRebalanceListener {
  private final Map<TopicPartition, Lane> lanes = new HashMap<>();
  private final Stage stage;
  private final long maxBytes;
  private int turn;
  private long written;
  private long rejected;

  Lanes(Stage stage, long maxBytes) {
    this.stage = stage;
    this.maxBytes = maxBytes;
  }

  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
    partitions.forEach(partition -> lanes.computeIfAbsent(partition, Lane::new));
  }

  /** Also called for partitions that are lost. The next owner starts from the last commit. */
  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
    for (TopicPartition partition : partitions) {
      Lane lane = lanes.remove(partition);
      if (lane != null) {
        lane.items.forEach(item -> item.job.cancel());
      }
    }
  }

  void add(ConsumerRecords<byte[], byte[]> records, long now) {
    for (TopicPartition partition : records.partitions()) {
      requireNonNull(lanes.get(partition)).add(records.records(partition), stage, now);
    }
    records
        .nextOffsets()
        .forEach((partition, end) -> requireNonNull(lanes.get(partition)).end = end);
  }

  /**
   * Pauses each partition that has used its share, so that one that is stuck holds up no other. The
   * shares add up to half the bound, since a lane overshoots by up to one poll.
   */
  void throttle(Consumer<?, ?> consumer) {
    boolean allFull = bytes() >= maxBytes;
    for (Lane lane : lanes.values()) {
      boolean full =
          allFull || lane.missingOffset != null || lane.bytes() > maxBytes / 2 / lanes.size();
      if (full != lane.paused) {
        lane.paused = full;
        if (full) {
          consumer.pause(List.of(lane.partition));
        } else {
          consumer.resume(List.of(lane.partition));
        }
      }
    }
  }

  /** Reads no more of a partition, as the input does not have its next offset. */
  void missing(TopicPartition partition, long offset) {
    Lane lane = lanes.get(partition);
    if (lane != null) {
      lane.missingOffset = offset;
    }
  }

  Collection<Lane> all() {
    return lanes.values();
  }

  /** Returns the lanes, with another one first each time. */
  List<Lane> inTurn() {
    List<Lane> all = new ArrayList<>(lanes.values());
    Collections.rotate(all, turn++);
    return all;
  }

  /** Takes offsets that are known to be committed; null stands for none. */
  void committed(Map<TopicPartition, ? extends @Nullable OffsetAndMetadata> offsets) {
    for (Lane lane : lanes.values()) {
      OffsetAndMetadata offset = offsets.get(lane.partition);
      if (offset != null) {
        lane.committed(offset.offset(), this::count);
      }
    }
  }

  private void count(Item item) {
    if (item.rejected) {
      rejected++;
    } else {
      written++;
    }
  }

  Set<TopicPartition> partitions() {
    return lanes.keySet();
  }

  long written() {
    return written;
  }

  long rejected() {
    return rejected;
  }

  long records() {
    return lanes.values().stream().mapToLong(lane -> lane.items.size()).sum();
  }

  long bytes() {
    return lanes.values().stream().mapToLong(Lane::bytes).sum();
  }
}
