package org.splicesig.kafka.internal;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** A record that was read and is not yet committed. */
final class InputRecord {
  /** About what the objects of a record, and of a header, take beside their bytes. */
  private static final int RECORD_BYTES = 400;

  private static final int HEADER_BYTES = 120;

  final ConsumerRecord<byte[], byte[]> record;
  final Stage.Job job;
  final int index;
  final long weight;

  // Why each topic has refused it, if it has.
  @Nullable String outputRefusal;
  @Nullable String rejectedRefusal;

  /** Whether it went to the rejected topic when it was last sent. */
  boolean rejected;

  InputRecord(ConsumerRecord<byte[], byte[]> record, Stage.Job job, int index) {
    this.record = record;
    this.job = job;
    this.index = index;
    this.weight = weigh(record.key(), record.value(), record.headers());
  }

  static long weigh(byte @Nullable [] key, byte @Nullable [] value, Iterable<Header> headers) {
    long bytes = RECORD_BYTES + length(key) + length(value);
    for (Header header : headers) {
      bytes += HEADER_BYTES + length(header.value()) + header.key().length();
    }
    return bytes;
  }

  private static long length(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }

  String source() {
    return record.topic() + "/" + record.partition() + "/" + record.offset();
  }
}
