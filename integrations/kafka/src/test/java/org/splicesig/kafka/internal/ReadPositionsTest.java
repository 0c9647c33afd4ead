package org.splicesig.kafka.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.splicesig.kafka.WorkerException;

/** A real broker cannot be made to write and delete a record between two fetches. */
class ReadPositionsTest {
  private static final class Unsettled implements Stage {
    @Override
    public Job begin(List<ConsumerRecord<byte[], byte[]>> records, long now) {
      return (index, later) -> null;
    }

    @Override
    public void close() {}
  }

  @Test
  void whatWasReadBeforeAGapIsCommittedBeforeTheWorkerStops() throws Exception {
    var partition = new TopicPartition("in", 0);
    var consumer = new MockConsumer<byte[], byte[]>("none");
    var buffers = new PartitionBuffers(new Unsettled(), 1 << 20);
    var clients = new Clients(Map.of("bootstrap.servers", "unused"), "group");
    var positions = new ReadPositions(consumer, buffers, clients);
    consumer.assign(List.of(partition));
    consumer.seek(partition, 0);
    buffers.onPartitionsAssigned(List.of(partition));
    consumer.addRecord(new ConsumerRecord<>("in", 0, 0, null, new byte[1]));
    var read = positions.poll(Duration.ZERO);
    buffers.add(read, 0);

    consumer.setPollException(new OffsetOutOfRangeException(Map.of(partition, 1L)));
    assertThat(positions.poll(Duration.ZERO)).isEmpty();
    buffers.throttle(consumer);
    positions.stopAtGap();
    assertThat(consumer.paused()).containsExactly(partition);

    buffers.committed(read.nextOffsets());
    assertThatThrownBy(positions::stopAtGap)
        .isInstanceOf(WorkerException.class)
        .hasMessageContaining("lost the record in/0/1");
  }
}
