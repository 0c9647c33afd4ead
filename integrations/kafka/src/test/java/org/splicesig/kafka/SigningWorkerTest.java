package org.splicesig.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.splicesig.kafka.SignedRecords.CONTEXT;
import static org.splicesig.kafka.SignedRecords.SIGNATURE;
import static org.splicesig.kafka.testing.Tail.header;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.splicesig.Inspection;
import org.splicesig.SigningKey;
import org.splicesig.kafka.testing.Await;
import org.splicesig.kafka.testing.Tail;
import org.splicesig.splice.SplicedSigner;

@Tag("slow")
class SigningWorkerTest extends WithBroker {
  private final String from = broker.topic(2, Map.of("retention.ms", "-1"));
  private final String group = "group-of-" + from;
  private final KafkaSettings inGroup = kafka.with("group.id", group);

  @Test
  void aRecordKeepsAllItHadAndItsOldSignatureIsReplaced() throws Exception {
    String to = broker.topic(3, Map.of("retention.ms", "-1"));
    var record = new ProducerRecord<>(from, 1, 1_700_000_000_123L, bytes("k"), noise(300));
    record
        .headers()
        .add("trace", bytes("1"))
        .add(SIGNATURE, bytes("old"))
        .add("trace", null)
        .add(SIGNATURE, bytes("older"))
        .add(SignedRecords.ORIGIN, bytes("b.example"))
        .add(SignedRecords.VERDICT, bytes("valid"));
    send(List.of(record));

    awaitCommitted(1, run(signer().start(kafka, from, to)));

    assertThat(Tail.all(to))
        .singleElement()
        .satisfies(
            out -> {
              assertThat(out.partition()).isEqualTo(1);
              assertThat(out.key()).isEqualTo(bytes("k"));
              assertThat(out.value()).isEqualTo(noise(300));
              assertThat(out.timestamp()).isEqualTo(1_700_000_000_123L);
              assertThat(out.headers())
                  .extracting(Header::key)
                  .containsExactly(
                      "trace",
                      "trace",
                      "splicesig-origin",
                      "splicesig-context",
                      "splicesig-signature",
                      "splicesig-covers");
              assertThat(out.headers().headers("trace"))
                  .extracting(Header::value)
                  .containsExactly(bytes("1"), null);
              assertThat(header(out, SignedRecords.ORIGIN)).isEqualTo(ORIGIN);
              assertThat(header(out, CONTEXT)).isEqualTo(from);
              assertThat(verdict(out).name()).isEqualTo("valid");
            });
    assertThat(broker.committed("splicesig-sign:" + from + ":" + to, from, 1)).isEqualTo(1);
  }

  @Test
  void aSignatureSplicesToItsOwnPartitionsLastBatch() throws Exception {
    String to = broker.topic(2);
    SigningWorker worker = run(signer().start(kafka, from, to));
    int sent = 0;
    for (int partition : new int[] {0, 1, 0}) {
      send(from, partition, List.of("" + sent));
      awaitCommitted(++sent, worker);
    }

    Inspection last =
        signed(Tail.all(to).stream().filter(r -> r.value()[0] == '2').findAny().orElseThrow())
            .inspect();
    assertThat(last.treeSize()).isEqualTo(3);
    assertThat(last.splices()).containsExactly(1L);
  }

  @Test
  void abortedInputIsNotSignedAndTheOffsetGoesPastIt() throws Exception {
    String to = broker.topic(2);
    try (var producer = broker.producer(Map.of("transactional.id", from))) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(record(from, 0, bytes("kept"))).get();
      producer.commitTransaction();
      producer.beginTransaction();
      producer.send(record(from, 0, bytes("aborted"))).get();
      producer.abortTransaction();
    }

    run(signer().start(inGroup, from, to));

    Await.until("both markers are passed", () -> broker.committed(group, from, 0) == 4);
    assertThat(Tail.values(to)).containsExactly("kept");
  }

  @Test
  void aRecordThatIsTooLargeOnceSignedStopsAWorkerUntilItHasARejectedTopic() throws Exception {
    String to = broker.topic(2, Map.of("max.message.bytes", "5000"));
    byte[] large = noise(4850);
    send(List.of(record(to, 1, large)));
    send(from, 0, numbers(50));
    send(List.of(record(from, 0, large), record(from, 0, bytes("after"))));

    assertThat(failureOf(run(signer().start(inGroup, from, to))))
        .hasMessageContainingAll(from + "/0/50", "no rejected topic", to, "larger");
    assertThat(broker.committed(group, from, 0)).isEqualTo(50);

    String rejected = broker.topic(1);
    awaitCommitted(2, run(signer().rejected(rejected).start(inGroup, from, to)));
    assertThat(Tail.all(to).stream().filter(r -> r.partition() == 0).map(r -> Tail.text(r.value())))
        .hasSize(51)
        .startsWith(numbers(50).toArray(String[]::new))
        .endsWith("after");
    assertThat(Tail.all(rejected))
        .singleElement()
        .satisfies(
            out -> {
              assertThat(out.value()).isEqualTo(large);
              assertThat(header(out, SignedRecords.VERDICT)).isEqualTo("refused");
              assertThat(header(out, SignedRecords.SOURCE)).isEqualTo(from + "/0/50");
            });
  }

  @Test
  void aRecordThatIsLargerThanASegmentIsRejectedAndItsNeighboursAreNot() throws Exception {
    var large = Map.of("max.message.bytes", "4000000");
    String input = broker.topic(1, large);
    String to = broker.topic(1, Map.of("max.message.bytes", "4000000", "segment.bytes", "1048576"));
    String rejected = broker.topic(1, large);
    send(input, 0, numbers(5));
    send(List.of(record(input, 0, noise(1_200_000)), record(input, 0, bytes("5"))));
    // All seven fit one batch, which Kafka refuses whole.
    KafkaSettings batching = kafka.with("batch.size", "2000000").with("linger.ms", "100");

    awaitCommitted(7, run(signer().rejected(rejected).start(batching, input, to)));

    assertThat(Tail.values(to)).isEqualTo(numbers(6));
    assertThat(Tail.all(rejected))
        .singleElement()
        .satisfies(
            out -> {
              assertThat(header(out, SignedRecords.SOURCE)).isEqualTo(input + "/0/5");
              assertThat(header(out, SignedRecords.REASON)).contains("segment size");
            });
  }

  @Test
  void onlyTheRecordsThatTheOutputRefusesAreRejected() throws Exception {
    String to =
        broker.topic(
            2,
            Map.of(
                "cleanup.policy", "compact",
                "message.timestamp.before.max.ms", "3600000"));
    String rejected = broker.topic(1);
    send(
        Arrays.asList(
            record(from, 0, bytes("a")),
            new ProducerRecord<>(from, 0, null, bytes("no key")),
            record(from, 0, bytes("b")),
            new ProducerRecord<>(from, 0, 1L, bytes("k"), bytes("too old")),
            record(from, 0, bytes("c")),
            record(from, 1, bytes("d"))));

    awaitCommitted(6, run(signer().rejected(rejected).start(kafka, from, to)));

    assertThat(Tail.values(to)).containsExactlyInAnyOrder("a", "b", "c", "d");
    assertThat(Tail.values(rejected)).containsExactly("no key", "too old");
  }

  @Test
  void aKeyThatFailsAndThenHangsLosesNoRecord() throws Exception {
    String to = broker.topic(2);
    var calls = new AtomicInteger();
    var release = new CountDownLatch(1);
    SigningKey key =
        keyThatFirst(
            () -> {
              int call = calls.incrementAndGet();
              if (call == 2) {
                throw new IllegalStateException("no token");
              }
              if (call == 3) {
                Uninterruptibles.awaitUninterruptibly(release);
              }
            });
    send(from, 0, numbers(250));
    // Time stands still until the key has passed its test, however long that takes.
    var clock = Stopwatch.createUnstarted();
    var queue =
        SplicedSigner.builder(ORIGIN, key)
            .keyDeadline(Duration.ofSeconds(1))
            .clock(
                () -> {
                  synchronized (clock) {
                    return clock.elapsed().toNanos();
                  }
                });

    SigningWorker worker = run(SigningWorker.builder(queue).start(kafka, from, to));
    synchronized (clock) {
      clock.start();
    }
    awaitCommitted(250, worker);
    release.countDown();

    assertThat(worker.queueStats().failedBatches()).isGreaterThanOrEqualTo(2);
    assertThat(Tail.values(to)).isEqualTo(numbers(250));
  }

  @Test
  void aWorkerWhoseKeyStaysDownStopsAndCommitsNoRecord() throws Exception {
    String to = broker.topic(2);
    var tested = new AtomicBoolean();
    SigningKey key =
        keyThatFirst(
            () -> {
              if (tested.getAndSet(true)) {
                throw new IllegalStateException("no token");
              }
            });
    send(from, 0, numbers(3));

    Worker worker = run(signer(key).keyRetry(Duration.ofMillis(100)).start(inGroup, from, to));

    assertThat(failureOf(worker)).hasMessageContainingAll("gave up on the key", "no token");
    assertThat(broker.committed(group, from, 0)).isZero();
  }

  @Test
  void contextsOfTheProtocolAreNeitherSignedNorRequired() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> signer().context("splicesig/key"))
        .withMessageContaining("belong to the protocol");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> VerifyingWorker.builder(keys).requireContext("splicesig/key"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> signer().context("ä".repeat(128)))
        .withMessageContaining("256 bytes");
  }
}
