package org.splicesig.kafka.internal;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.splicesig.kafka.WorkerException;

/**
 * What one transaction writes: the records at the front of each buffer that have an outcome, and
 * the offsets that follow them.
 */
final class TransactionContents {
  final List<OutputRecord> outputs = new ArrayList<>();
  final Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();

  private final TopicRoute route;
  private final Topics topics;
  private final long maxBytes;
  private long bytes;

  /** Takes records until they weigh {@code maxBytes}, and at least one if any is settled. */
  TransactionContents(TopicRoute route, Topics topics, long maxBytes) {
    this.route = route;
    this.topics = topics;
    this.maxBytes = maxBytes;
  }

  void load(PartitionBuffer buffer, long now) throws WorkerException {
    if (buffer.partition.partition() >= topics.partitions(route.to())) {
      return;
    }
    InputRecord last = null;
    for (InputRecord input : buffer.inputs) {
      OutputRecord output = bytes < maxBytes ? outputFor(buffer, input, now) : null;
      if (output == null) {
        if (last != null) {
          offsets.put(
              buffer.partition,
              new OffsetAndMetadata(last.record.offset() + 1, last.record.leaderEpoch(), ""));
        }
        return;
      }
      outputs.add(output);
      bytes += output.weight();
      last = input;
    }
    if (buffer.end != null) {
      offsets.put(buffer.partition, buffer.end);
    }
  }

  private @Nullable OutputRecord outputFor(PartitionBuffer buffer, InputRecord input, long now)
      throws WorkerException {
    Outcome outcome = input.job.outcome(input.index, now);
    if (outcome == null) {
      if (buffer.paused) {
        input.job.hurry();
      }
      return null;
    }
    if (outcome instanceof Outcome.Passed passed && input.outputRefusal == null) {
      return OutputRecord.passed(input, passed, route.to(), topics);
    }
    Outcome.Rejected why =
        outcome instanceof Outcome.Rejected rejected
            ? rejected
            : new Outcome.Rejected("refused", String.valueOf(input.outputRefusal));
    String topic = route.rejected();
    if (topic != null) {
      return OutputRecord.rejected(input, why, topic, topics);
    }
    // What comes before it is committed first.
    if (input != buffer.inputs.getFirst()) {
      return null;
    }
    throw new WorkerException(
        "stopped at the record %s, as there is no rejected topic and %s"
            .formatted(input.source(), why.reason()),
        null);
  }

  long bytes() {
    return bytes;
  }
}
