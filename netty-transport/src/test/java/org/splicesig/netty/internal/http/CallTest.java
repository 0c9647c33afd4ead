package org.splicesig.netty.internal.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.splicesig.netty.internal.failure.FatalErrors;

/** Which thread does what: this test's own is the event loop. */
class CallTest {
  private final EmbeddedChannel channel = new EmbeddedChannel();
  private final Workers workers = new Workers(1, 10_000, new FatalErrors());
  private final MemoryBudget memory = new MemoryBudget(1 << 20);

  @AfterEach
  void close() {
    workers.close();
  }

  private Call call(int bodyBytes) {
    MemoryBudget.Lease lease = memory.lease();
    var body = new Body(lease, bodyBytes);
    body.append(Unpooled.wrappedBuffer(new byte[bodyBytes]));
    return new Call(channel, workers, lease, body);
  }

  private List<Thread> threadsThatRead(int bodyBytes) {
    List<Thread> threads = new ArrayList<>();
    call(bodyBytes)
        .read(
            body -> threads.add(Thread.currentThread()),
            unused -> {
              threads.add(Thread.currentThread());
              return CompletableFuture.completedFuture(Reply.of(200, Reply.JSON, new byte[0]));
            })
        .toCompletableFuture()
        .join();
    return threads;
  }

  @Test
  void onlySmallBodiesAndRepliesStayOnTheLoop() {
    assertThat(threadsThatRead(4_096)).containsOnly(Thread.currentThread());
    assertThat(threadsThatRead(4_097)).hasSize(2).doesNotContain(Thread.currentThread());
    assertThat(memory.used()).isZero();
    assertThat(call(0).writer(1_000)).isSameAs(channel.eventLoop());
    assertThat(call(0).writer(100_000)).isNotSameAs(channel.eventLoop());
  }

  @Test
  void workersTakeABurstOfLimitedDepth() {
    var busy = new Semaphore(0);
    workers.finish(busy::acquireUninterruptibly);
    for (int waiting = 0; waiting <= 128; waiting++) {
      workers.requireRoom();
      workers.start(1, () -> {});
    }
    assertThatThrownBy(workers::requireRoom).hasMessageContaining("behind");
    busy.release();
  }

  @Test
  void workersFinishBeforeTheyStartAndSayWhenTheyAreBehind() throws InterruptedException {
    var busy = new Semaphore(0);
    var done = new CountDownLatch(1);
    List<String> order = new ArrayList<>();
    workers.finish(busy::acquireUninterruptibly);
    workers.start(6_000, () -> order.add("first start"));
    workers.requireRoom();
    workers.start(6_000, () -> order.add("second start"));
    workers.finish(() -> order.add("finish"));
    workers.start(0, done::countDown);
    assertThatThrownBy(workers::requireRoom).isInstanceOf(Problem.class);

    busy.release();
    done.await();

    assertThat(order).containsExactly("finish", "first start", "second start");
    workers.requireRoom();
  }
}
