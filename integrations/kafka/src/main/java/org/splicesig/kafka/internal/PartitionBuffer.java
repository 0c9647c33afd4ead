package org.splicesig.kafka.internal;

import com.google.common.collect.Lists;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The uncommitted records of one partition, in order. */
final class PartitionBuffer {
  /** A job's records are settled together, so a slow key must not be given many. */
  private static final int JOB_RECORDS = 100;

  final TopicPartition partition;
  final ArrayDeque<InputRecord> inputs = new ArrayDeque<>();
  boolean paused;

  /**
   * Where reading goes on, unless that is committed. It can lie past the last record, beyond
   * aborted records and the markers that end transactions.
   */
  @Nullable OffsetAndMetadata end;

  /** The offset that should be read next, if the input does not have it. */
  @Nullable Long missingOffset;

  private long bytes;
  private long position = -1;

  PartitionBuffer(TopicPartition partition) {
    this.partition = partition;
  }

  void add(List<ConsumerRecord<byte[], byte[]>> records, Stage stage, long now) {
    for (List<ConsumerRecord<byte[], byte[]>> run : Lists.partition(records, JOB_RECORDS)) {
      Stage.Job job = stage.begin(run, now);
      for (int i = 0; i < run.size(); i++) {
        var input = new InputRecord(run.get(i), job, i);
        inputs.add(input);
        bytes += input.weight;
      }
      var last = run.get(run.size() - 1);
      position = last.offset() + 1;
      end = new OffsetAndMetadata(position, last.leaderEpoch(), "");
    }
  }

  /** Takes the consumer's position, which may have moved on without a record. */
  void reached(long offset) {
    if (offset > position) {
      position = offset;
      end = new OffsetAndMetadata(offset);
    }
  }

  /** Lets go of all before an offset that is known to be committed. */
  void committed(long offset, Consumer<InputRecord> done) {
    while (!inputs.isEmpty() && inputs.getFirst().record.offset() < offset) {
      InputRecord input = inputs.removeFirst();
      bytes -= input.weight;
      done.accept(input);
    }
    if (end != null && end.offset() <= offset) {
      end = null;
    }
  }

  long bytes() {
    return bytes;
  }
}
