package org.splicesig.kafka.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** What a {@code read_committed} consumer sees of a topic. */
public final class Tail {
  private Tail() {}

  /** Returns all that is committed, once every transaction that is open now has ended. */
  public static List<ConsumerRecord<byte[], byte[]>> all(String topic) {
    LocalBroker broker = LocalBroker.get();
    Map<String, Object> settings = broker.client();
    settings.putAll(
        Map.of(
            "isolation.level", "read_committed",
            "auto.offset.reset", "earliest",
            "fetch.max.wait.ms", 10));
    try (var consumer =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      Map<TopicPartition, Long> ends = broker.ends(topic, consumer.partitionsFor(topic).size());
      consumer.assign(ends.keySet());
      List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
      Await.until(
          topic + " is read to its end",
          () -> {
            for (int got = 1; got > 0; ) {
              var polled = consumer.poll(Duration.ofMillis(5));
              polled.forEach(records::add);
              got = polled.count();
            }
            return ends.entrySet().stream()
                .allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
          });
      return records;
    }
  }

  public static List<String> values(String topic) {
    return all(topic).stream().map(record -> text(record.value())).toList();
  }

  public static String header(ConsumerRecord<?, ?> record, String name) {
    Header header = record.headers().lastHeader(name);
    return header == null ? null : text(header.value());
  }

  public static String text(byte[] bytes) {
    return bytes == null ? null : new String(bytes, UTF_8);
  }
}
