package org.splicesig.kafka.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.splicesig.kafka.SignedRecords.CONTEXT;
import static org.splicesig.kafka.SignedRecords.COVERS;
import static org.splicesig.kafka.SignedRecords.OMITTED;
import static org.splicesig.kafka.SignedRecords.ORIGIN;
import static org.splicesig.kafka.SignedRecords.REASON;
import static org.splicesig.kafka.SignedRecords.SIGNATURE;
import static org.splicesig.kafka.SignedRecords.SOURCE;
import static org.splicesig.kafka.SignedRecords.TIMESTAMP;
import static org.splicesig.kafka.SignedRecords.VERDICT;

import com.google.common.collect.ImmutableSet;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.splicesig.kafka.WorkerException;

/** The record that is written for an {@link InputRecord}. */
record OutputRecord(InputRecord input, ProducerRecord<byte[], byte[]> record) {
  // These are never copied, so that no input can speak for the worker.
  private static final ImmutableSet<String> OF_REJECTED =
      ImmutableSet.of(VERDICT, REASON, SOURCE, OMITTED);
  private static final ImmutableSet<String> OF_ALL =
      ImmutableSet.<String>builder()
          .add(ORIGIN, CONTEXT, COVERS, SIGNATURE)
          .addAll(OF_REJECTED)
          .build();

  static OutputRecord passed(
      InputRecord input, Outcome.Passed passed, String topic, Topics topics) {
    var record = copy(input.record, topic, input.record.partition(), topics, OF_ALL);
    record
        .headers()
        .add(ORIGIN, passed.origin().getBytes(UTF_8))
        .add(CONTEXT, passed.context().getBytes(UTF_8))
        .add(SIGNATURE, passed.signature());
    if (passed.bound()) {
      record.headers().add(COVERS, RecordMessages.KEY_AND_VALUE.getBytes(UTF_8));
    }
    input.rejected = false;
    return new OutputRecord(input, record);
  }

  /** Makes a copy of the record, or a small note if the topic has refused that. */
  static OutputRecord rejected(
      InputRecord input, Outcome.Rejected why, String topic, Topics topics) {
    int partition = input.record.partition() % topics.partitions(topic);
    byte[] source = input.source().getBytes(UTF_8);
    // A note has a key and today's date, so any topic takes it, and is not a tombstone.
    ProducerRecord<byte[], byte[]> record =
        input.rejectedRefusal == null
            ? copy(input.record, topic, partition, topics, OF_REJECTED)
            : new ProducerRecord<>(topic, partition, source, new byte[0]);
    Headers headers = record.headers();
    headers.add(VERDICT, why.verdict().getBytes(UTF_8));
    headers.add(REASON, why.reason().getBytes(UTF_8));
    headers.add(SOURCE, source);
    if (input.rejectedRefusal != null) {
      headers.add(OMITTED, input.rejectedRefusal.getBytes(UTF_8));
    }
    input.rejected = true;
    return new OutputRecord(input, record);
  }

  private static ProducerRecord<byte[], byte[]> copy(
      ConsumerRecord<byte[], byte[]> in,
      String topic,
      int partition,
      Topics topics,
      Set<String> without) {
    boolean dated = in.timestamp() >= 0;
    boolean expiring = dated && in.timestamp() < topics.oldestTimestamp(topic);
    // For null, the producer takes the time of writing.
    Long timestamp = dated && !expiring ? in.timestamp() : null;
    var out = new ProducerRecord<>(topic, partition, timestamp, in.key(), in.value());
    for (Header header : in.headers()) {
      if (!without.contains(header.key())) {
        out.headers().add(header);
      }
    }
    // If an earlier worker has replaced the timestamp, its header has the first.
    if (expiring && out.headers().lastHeader(TIMESTAMP) == null) {
      out.headers().add(TIMESTAMP, Long.toString(in.timestamp()).getBytes(UTF_8));
    }
    return out;
  }

  long weight() {
    return InputRecord.weigh(record.key(), record.value(), record.headers());
  }

  /** Notes that the topic will not take this, so that the input goes another way next time. */
  void refused(Throwable failure) throws WorkerException {
    String why = "the topic " + record.topic() + " refuses it: " + KafkaFailures.describe(failure);
    if (!input.rejected) {
      input.outputRefusal = why;
    } else if (input.rejectedRefusal == null) {
      input.rejectedRefusal = why;
    } else {
      throw new WorkerException(
          "cannot write even a note for the record " + input.source() + ": " + why, failure);
    }
  }
}
