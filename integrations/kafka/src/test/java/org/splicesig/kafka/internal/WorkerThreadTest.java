package org.splicesig.kafka.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.kafka.testing.LocalBroker.join;

import com.google.common.reflect.Reflection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.SignQueue;
import org.splicesig.TrustedKeys;
import org.splicesig.VerifyQueue;
import org.splicesig.WorkQueue;
import org.splicesig.kafka.UnboundRecords;
import org.splicesig.kafka.WorkerException;
import org.splicesig.kafka.testing.Await;
import org.splicesig.kafka.testing.LocalBroker;

/** An error ends a worker, whether it strikes the worker's thread or its queue. */
class WorkerThreadTest {
  private final LocalBroker broker = LocalBroker.get();
  private final TopicRoute route = new TopicRoute(broker.topic(1), broker.topic(1), null);
  private final String group = "group-of-" + route.from();
  private final Error error = new StackOverflowError("made by a test");
  private final CompletableFuture<Void> terminated = new CompletableFuture<>();
  private final AtomicBoolean closed = new AtomicBoolean();

  private WorkerThread joined(Stage stage) throws WorkerException {
    var clients = new Clients(LocalBroker.patient(broker.address()), group);
    WorkerThread runner = WorkerThread.start(clients, route, stage, 1 << 20);
    Await.until("it has joined", () -> runner.stats().partitions() == 1);
    return runner;
  }

  private void assertCleanedUp() {
    assertThat(closed).isTrue();
    var groups = join(broker.admin().describeConsumerGroups(List.of(group)).all());
    assertThat(groups.get(group).members()).isEmpty();
  }

  @Test
  void anErrorOnItsThread() throws Exception {
    var broken = new AtomicBoolean();
    WorkerThread runner =
        joined(
            new Stage() {
              @Override
              public Job begin(List<ConsumerRecord<byte[], byte[]>> records, long now) {
                throw new AssertionError("the input is empty");
              }

              @Override
              public void step(long now) {
                if (broken.get()) {
                  throw error;
                }
              }

              @Override
              public void close() {
                closed.set(true);
              }
            });

    broken.set(true);

    assertThatThrownBy(runner.stopped().toCompletableFuture()::join).cause().isSameAs(error);
    assertCleanedUp();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aQueueThatEndsWhileNoRecordComes(boolean signing) throws Exception {
    WorkerThread runner =
        joined(
            signing
                ? new SignStage(idle(SignQueue.class), "c", false, Duration.ofDays(1))
                : new VerifyStage(
                    idle(VerifyQueue.class),
                    TrustedKeys.empty(),
                    new RecordPolicy("c", UnboundRecords.NONE),
                    Duration.ZERO));

    terminated.completeExceptionally(error);

    assertThatThrownBy(runner.stopped().toCompletableFuture()::join)
        .cause()
        .isInstanceOf(WorkerException.class)
        .hasMessageEndingWith("queue has ended: " + error);
    assertCleanedUp();
  }

  /** Returns a queue that can only end and be closed. */
  private <Q extends WorkQueue> Q idle(Class<Q> type) {
    return Reflection.newProxy(
        type,
        (proxy, method, arguments) -> {
          if (method.getName().equals("terminated")) {
            return terminated;
          }
          assertThat(method.getName()).isEqualTo("close");
          closed.set(true);
          return null;
        });
  }
}
