package org.splicesig.netty.internal.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.splicesig.netty.internal.failure.FatalErrors;

/** Which thread does what: this test's own is the event loop. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CallTest {
  private final EmbeddedChannel channel = new EmbeddedChannel();
  private final Workers workers = new Workers("worker", 1, 10_000, new FatalErrors());
  private final MemoryBudget memory = new MemoryBudget(1 << 20);

  @AfterEach
  void close() {
    workers.close();
  }

  private Call call(String client, int bodyBytes) {
    MemoryBudget.Lease lease = memory.lease(client);
    var body = new Body(lease, bodyBytes);
    body.append(Unpooled.wrappedBuffer(new byte[bodyBytes]));
    return new Call(channel, workers, lease, body);
  }

  private List<Thread> threadsThatRead(int bodyBytes) {
    List<Thread> threads = new ArrayList<>();
    call("quiet", bodyBytes)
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
    assertThat(call("quiet", 0).writer(1_000)).isSameAs(channel.eventLoop());
    assertThat(call("quiet", 0).writer(100_000)).isNotSameAs(channel.eventLoop());
  }

  @Test
  void aLargeBodyIsReadAndItsReplyWrittenInTheClientsOwnTurn() throws InterruptedException {
    var busy = new Semaphore(0);
    var written = new Semaphore(0);
    for (int i = 0; i < 3; i++) {
      call("flood", 0).writer(100_000).execute(busy::acquireUninterruptibly);
    }

    assertThat(threadsThatRead(4_097)).hasSize(2);
    call("quiet", 0).writer(100_000).execute(written::release);
    written.acquire();
    busy.release(3);
  }
}
