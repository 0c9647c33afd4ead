package org.splicesig.kafka.internal;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.splicesig.kafka.WorkerException;

/** What one transaction writes: the settled front of each lane, and the offsets that follow it. */
final class Shipment {
  final List<Parcel> parcels = new ArrayList<>();
  final Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();

  private final Route route;
  private final Topics topics;
  private final long maxBytes;
  private long bytes;

  /** Takes records until they weigh {@code maxBytes}, and at least one if any is settled. */
  Shipment(Route route, Topics topics, long maxBytes) {
    this.route = route;
    this.topics = topics;
    this.maxBytes = maxBytes;
  }

  void load(Lane lane, long now) throws WorkerException {
    if (lane.partition.partition() >= topics.partitions(route.to())) {
      return;
    }
    Item last = null;
    for (Item item : lane.items) {
      Parcel parcel = bytes < maxBytes ? pack(lane, item, now) : null;
      if (parcel == null) {
        if (last != null) {
          offsets.put(
              lane.partition,
              new OffsetAndMetadata(last.record.offset() + 1, last.record.leaderEpoch(), ""));
        }
        return;
      }
      parcels.add(parcel);
      bytes += parcel.weight();
      last = item;
    }
    if (lane.end != null) {
      offsets.put(lane.partition, lane.end);
    }
  }

  private @Nullable Parcel pack(Lane lane, Item item, long now) throws WorkerException {
    Outcome outcome = item.job.outcome(item.index, now);
    if (outcome == null) {
      if (lane.paused) {
        item.job.hurry();
      }
      return null;
    }
    if (outcome instanceof Outcome.Passed passed && item.outputRefusal == null) {
      return Parcel.passed(item, passed, route.to(), topics);
    }
    Outcome.Rejected why =
        outcome instanceof Outcome.Rejected rejected
            ? rejected
            : new Outcome.Rejected("refused", String.valueOf(item.outputRefusal));
    String topic = route.rejected();
    if (topic != null) {
      return Parcel.rejected(item, why, topic, topics);
    }
    // What comes before it is committed first.
    if (item != lane.items.getFirst()) {
      return null;
    }
    throw new WorkerException(
        "stopped at the record %s, as there is no rejected topic and %s"
            .formatted(item.source(), why.reason()),
        null);
  }

  long bytes() {
    return bytes;
  }
}
