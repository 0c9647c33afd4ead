package org.splicesig.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.kafka.SignedRecords.TIMESTAMP;
import static org.splicesig.kafka.testing.LocalBroker.join;
import static org.splicesig.kafka.testing.Tail.header;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.kafka.testing.Await;
import org.splicesig.kafka.testing.Tail;

/** Records that Kafka deletes: from the input before they are read, or from the output after. */
class RetentionTest extends WithBroker {
  private final String from = broker.topic(1, Map.of("retention.ms", "-1"));
  private final TopicPartition partition = new TopicPartition(from, 0);
  private final String group = "group-of-" + from;
  private final KafkaSettings inGroup = kafka.with("group.id", group);
  private final long start = System.currentTimeMillis();

  /** Moves the start of the log, as retention does. */
  private void trimBefore(long offset) {
    join(
        broker
            .admin()
            .deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(offset)))
            .all());
  }

  private long sendAged(Duration age) throws Exception {
    long timestamp = start - age.toMillis();
    send(List.of(new ProducerRecord<>(from, 0, timestamp, bytes("k"), bytes("v"))));
    return timestamp;
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void inputThatCameAndWentUnreadStopsTheWorkerUntilTheOffsetIsMoved(String protocol)
      throws Exception {
    String to = broker.topic(1);
    KafkaSettings settings =
        patient(broker.address())
            .with("group.id", group)
            .with("group.protocol", protocol)
            .with("auto.offset.reset", "earliest");
    try (Worker idle = signer().start(settings, from, to)) {
      Await.until("the group has its place", () -> broker.committed(group, from, 0) == 0);
    }
    send(from, 0, numbers(5));
    trimBefore(3);

    assertThat(failureOf(run(signer().start(settings, from, to))))
        .hasMessageContainingAll("lost the record " + from + "/0/0", group, "--reset-offsets");
    assertThat(Tail.all(to)).isEmpty();

    var moved = Map.of(partition, new OffsetAndMetadata(3));
    join(broker.admin().alterConsumerGroupOffsets(group, moved).all());
    awaitCommitted(2, run(signer().start(settings, from, to)));
    assertThat(Tail.values(to)).containsExactly("3", "4");
  }

  @Test
  void aNewGroupStartsAtTheFirstRecordThatIsLeftUnlessItIsToldNotTo() throws Exception {
    String to = broker.topic(1);
    send(from, 0, numbers(5));
    trimBefore(3);

    assertThat(failureOf(run(signer().start(inGroup.with("auto.offset.reset", "none"), from, to))))
        .hasMessageContaining("Undefined offset");
    awaitCommitted(2, run(signer().start(inGroup, from, to)));

    assertThat(Tail.values(to)).containsExactly("3", "4");
  }

  @ParameterizedTest
  @CsvSource({
    "retention.ms, 864000000, 4, true",
    "retention.ms, 864000000, 6, false",
    "retention.ms, -1, 4000, true",
    "cleanup.policy, compact, 4000, true",
    "cleanup.policy, 'compact,delete', 4000, false",
  })
  void aTimestampIsKeptIfItLeavesHalfOfTheRetentionTime(
      String setting, String value, int days, boolean kept) throws Exception {
    String to = broker.topic(1, Map.of(setting, value));
    long timestamp = sendAged(Duration.ofDays(days));

    awaitCommitted(1, run(signer().start(kafka, from, to)));

    var out = Tail.all(to).get(0);
    if (kept) {
      assertThat(out.timestamp()).isEqualTo(timestamp);
      assertThat(header(out, TIMESTAMP)).isNull();
    } else {
      assertThat(out.timestamp()).isGreaterThanOrEqualTo(start);
      assertThat(header(out, TIMESTAMP)).isEqualTo(Long.toString(timestamp));
    }
  }

  @Test
  void anOldRecordThatIsRejectedOutlastsTheBrokersNextSweep() throws Exception {
    String rejected = broker.topic(1);
    long timestamp = sendAged(Duration.ofDays(30));
    var verifier = VerifyingWorker.builder(keys).anyContext();
    awaitCommitted(1, run(verifier.start(kafka, from, broker.topic(1), rejected)));

    String control = broker.topic(1);
    send(List.of(new ProducerRecord<>(control, 0, timestamp, bytes("k"), bytes("v"))));
    Await.until("a record of that age is deleted", () -> Tail.all(control).isEmpty());

    assertThat(Tail.all(rejected))
        .extracting(out -> header(out, TIMESTAMP))
        .containsExactly(Long.toString(timestamp));
  }

  @Test
  void aWorkerThatMayNotReadTheRetentionTimeAssumesAShortOne() throws Exception {
    String to = broker.topic(1);
    broker.allowOnlyWriting(to);
    long timestamp = sendAged(Duration.ofHours(2));

    awaitCommitted(1, run(signer().start(secure(), from, to)));

    assertThat(header(Tail.all(to).get(0), TIMESTAMP)).isEqualTo(Long.toString(timestamp));
  }
}
