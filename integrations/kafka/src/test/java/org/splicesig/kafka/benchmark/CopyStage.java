package org.splicesig.kafka.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.splicesig.kafka.SignedRecords;
import org.splicesig.kafka.internal.Outcome;
import org.splicesig.kafka.internal.Stage;

/** The peer: a worker that passes signed records on with the headers that they came with. */
final class CopyStage implements Stage {
  @Override
  public Job begin(List<ConsumerRecord<byte[], byte[]>> records, long now) {
    return (index, later) -> {
      Headers headers = records.get(index).headers();
      return new Outcome.Passed(
          new String(headers.lastHeader(SignedRecords.ORIGIN).value(), UTF_8),
          new String(headers.lastHeader(SignedRecords.CONTEXT).value(), UTF_8),
          headers.lastHeader(SignedRecords.COVERS) != null,
          headers.lastHeader(SignedRecords.SIGNATURE).value());
    };
  }

  @Override
  public void close() {}
}
