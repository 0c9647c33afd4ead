package org.splicesig.kafka.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import java.lang.reflect.InvocationTargetException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.MemberToRemove;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;
import org.splicesig.kafka.WorkerException;
import org.splicesig.kafka.WorkerStats;
import org.splicesig.kafka.testing.Await;
import org.splicesig.kafka.testing.LocalBroker;
import org.splicesig.kafka.testing.Tail;
import org.splicesig.splice.SplicedSigner;

/** Mishaps at exact points of a real transaction. */
class WorkerLoopTest {
  private static final SigningKey KEY = SigningKey.generate(Algorithm.ED25519);

  private interface Mishap {
    void happen(Producer<byte[], byte[]> real) throws Exception;
  }

  private final LocalBroker broker = LocalBroker.get();
  private final TopicRoute route = new TopicRoute(broker.topic(1), broker.topic(1), null);
  private final String group = "group-of-" + route.from();
  private final Clients clients = clients();

  private Clients clients() {
    Map<String, String> settings = LocalBroker.patient(broker.address());
    settings.putAll(Map.of("group.instance.id", "first", "heartbeat.interval.ms", "100"));
    return new Clients(settings, group);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCommitWhoseAnswerIsLostIsMadeGoodOnce(boolean arrived) throws Exception {
    WorkerStats stats =
        stepWith(
            "commitTransaction",
            real -> {
              if (arrived) {
                real.commitTransaction();
              }
              throw new TimeoutException("no answer");
            },
            "a",
            "b");

    assertThat(stats.written()).isEqualTo(2);
    assertThat(stats.transactions() == 0).as("nothing is sent again").isEqualTo(arrived);
    assertThat(Tail.values(route.to())).containsExactly("a", "b");
  }

  @Test
  void aWorkerThatLosesItsPlaceInMidTransactionCommitsNothing() throws Exception {
    WorkerStats stats =
        stepWith(
            "sendOffsetsToTransaction",
            real -> {
              real.flush();
              var first =
                  new RemoveMembersFromConsumerGroupOptions(List.of(new MemberToRemove("first")));
              LocalBroker.join(broker.admin().removeMembersFromConsumerGroup(group, first).all());
              var queue = SplicedSigner.builder("second", KEY).start();
              WorkerThread second =
                  WorkerThread.start(
                      new Clients(LocalBroker.patient(broker.address()), group),
                      route,
                      new SignStage(queue, "c", false, Duration.ZERO),
                      1 << 20);
              try {
                Await.until("another has written them", () -> second.stats().written() == 2);
              } finally {
                second.close();
              }
            },
            "a",
            "b");

    assertThat(stats.written()).isZero();
    assertThat(Tail.all(route.to()))
        .extracting(
            record -> Tail.text(record.value()) + " " + Tail.header(record, "splicesig-origin"))
        .containsExactly("a second", "b second");
  }

  @ParameterizedTest
  @EnumSource(
      names = {
        "UNSUPPORTED_COMPRESSION_TYPE",
        "UNSUPPORTED_FOR_MESSAGE_FORMAT",
        "INVALID_REQUIRED_ACKS",
        "INVALID_TOPIC_EXCEPTION",
        "INVALID_COMMIT_OFFSET_SIZE",
        "POLICY_VIOLATION"
      })
  void aFailureThatNoRetryCuresStopsTheWorker(Errors error) {
    Mishap refusal =
        real -> {
          throw new KafkaException("the producer is in an error state", error.exception());
        };

    assertThatThrownBy(() -> stepWith("commitTransaction", refusal, "a"))
        .cause()
        .isInstanceOf(WorkerException.class)
        .hasMessageContainingAll("Kafka refuses the transaction", error.message());
  }

  /** Steps until a transaction has failed and nothing waits. The mishap precedes one call. */
  private WorkerStats stepWith(String method, Mishap mishap, String... values) throws Exception {
    try (var producer = broker.producer(Map.of())) {
      for (String value : values) {
        producer.send(new ProducerRecord<>(route.from(), value.getBytes(UTF_8))).get();
      }
    }
    var queue = SplicedSigner.builder("first", KEY).start();
    try (var stage = new SignStage(queue, "c", false, Duration.ZERO);
        var topics = new Topics(clients, route, InstantSource.system());
        var consumer = clients.consumer();
        var transactions = new Transactions(producersWith(method, mishap))) {
      topics.check(System.nanoTime());
      transactions.open();
      var loop =
          new WorkerLoop(
              clients, consumer, transactions, topics, route, stage, 1 << 20, System::nanoTime);
      Await.until(
          "the failure is made good",
          () -> {
            try {
              loop.step();
            } catch (WorkerException | RuntimeException e) {
              throw new AssertionError(e);
            }
            return loop.stats().failedTransactions() > 0 && loop.stats().pending() == 0;
          });
      return loop.stats();
    }
  }

  @SuppressWarnings("unchecked") // A proxy is made from the raw type.
  private Supplier<Producer<byte[], byte[]>> producersWith(String name, Mishap mishap) {
    var happened = new AtomicBoolean();
    return () -> {
      Producer<byte[], byte[]> real = clients.producer();
      return Reflection.newProxy(
          Producer.class,
          (proxy, method, arguments) -> {
            if (method.getName().equals(name) && !happened.getAndSet(true)) {
              mishap.happen(real);
            }
            try {
              return method.invoke(real, arguments);
            } catch (InvocationTargetException e) {
              throw e.getCause();
            }
          });
    };
  }
}
