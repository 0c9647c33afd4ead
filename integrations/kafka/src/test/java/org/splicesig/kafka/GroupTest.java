package org.splicesig.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.kafka.testing.LocalBroker.join;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.admin.NewPartitions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.splicesig.SigningKey;
import org.splicesig.kafka.testing.Await;
import org.splicesig.kafka.testing.Tail;

/** Partitions that move, producers that are fenced, and topics that change. */
@Tag("slow")
class GroupTest extends WithBroker {
  private final String from = broker.topic(2);
  private final String to = broker.topic(2);
  private final String group = "splicesig-sign:" + from + ":" + to;

  private void assertOnceInOrder(int partition, int count) {
    assertThat(
            Tail.all(to).stream()
                .filter(record -> record.partition() == partition)
                .map(record -> Tail.text(record.value())))
        .containsExactlyElementsOf(numbers(count));
  }

  @ParameterizedTest
  @CsvSource({
    "partition.assignment.strategy, org.apache.kafka.clients.consumer.RangeAssignor",
    "partition.assignment.strategy, org.apache.kafka.clients.consumer.CooperativeStickyAssignor",
    "group.protocol, consumer"
  })
  void workInFlightForAPartitionThatMovesIsNeverWritten(String name, String value)
      throws Exception {
    KafkaSettings settings =
        (name.equals("group.protocol") ? patient(broker.address()) : kafka)
            .with(name, value)
            .with("max.poll.records", "20");
    var tested = new AtomicBoolean();
    var release = new CountDownLatch(1);
    SigningKey stuck =
        keyThatFirst(
            () -> {
              if (tested.getAndSet(true)) {
                Uninterruptibles.awaitUninterruptibly(release);
              }
            });
    send(from, 0, numbers(500));
    send(from, 1, numbers(500));
    SigningWorker first = run(signer(stuck).maxBytes(64 << 10).start(settings, from, to));
    Await.until("both partitions are full", () -> first.stats().heldBytes() > 32 << 10);

    // The first has paused everything, and still takes part in the rebalance.
    SigningWorker second = run(signer().start(settings, from, to));
    awaitCommitted(500, second);
    assertThat(first.stats().written()).isZero();
    assertThat(first.stats().heldBytes()).isLessThan(80 << 10);
    release.countDown();
    awaitCommitted(1000, first, second);

    assertThat(first.queueStats().signed()).isGreaterThan(500);
    assertThat(first.stats().written()).isEqualTo(500);
    first.close();
    assertOnceInOrder(0, 500);
    assertOnceInOrder(1, 500);
  }

  @Test
  void aWorkerWhoseProducerIsFencedGoesOn() throws Exception {
    Worker worker = run(signer().start(kafka.with("group.instance.id", "one"), from, to));
    send(from, 0, numbers(10));
    awaitCommitted(10, worker);

    join(broker.admin().fenceProducers(List.of(group + ":one")).all());
    send(from, 0, numbers(20).subList(10, 20));
    awaitCommitted(20, worker);

    assertThat(worker.stats().failedTransactions()).isPositive();
    assertOnceInOrder(0, 20);
  }

  @Test
  void ofTwoWorkersWithOneInstanceIdTheOlderStops() throws Exception {
    KafkaSettings settings = kafka.with("group.instance.id", "one");
    Worker older = run(signer().start(settings, from, to));
    Await.until("it has joined", () -> older.stats().partitions() == 2);

    Worker newer = run(signer().start(settings, from, to));

    assertThat(failureOf(older)).hasMessageContaining("group.instance.id");
    send(from, 1, numbers(5));
    awaitCommitted(5, newer);
    assertOnceInOrder(1, 5);
  }

  @Test
  void aNewPartitionWaitsUntilTheOutputHasItToo() throws Exception {
    Worker worker = run(signer().start(kafka.with("metadata.max.age.ms", "100"), from, to));
    join(broker.admin().createPartitions(Map.of(from, NewPartitions.increaseTo(3))).all());
    Await.until("it has the new partition", () -> worker.stats().partitions() == 3);
    send(from, 2, numbers(5));
    send(from, 0, numbers(5));
    awaitCommitted(5, worker);
    Await.until("the others are held", () -> worker.stats().pending() == 5);

    join(broker.admin().createPartitions(Map.of(to, NewPartitions.increaseTo(3))).all());

    awaitCommitted(10, worker);
    assertThat(worker.stats().failedTransactions()).isZero();
    assertOnceInOrder(2, 5);
  }

  @Test
  void aTopicThatIsDeletedStopsTheWorker() throws Exception {
    Worker worker = run(signer().start(kafka, from, to));
    Await.until("it has joined", () -> worker.stats().partitions() == 2);

    join(broker.admin().deleteTopics(List.of(from)).all());

    assertThat(failureOf(worker)).hasMessageContaining("the topic " + from + " does not exist");
    assertThat(join(broker.admin().listTopics().names())).doesNotContain(from);
  }
}
