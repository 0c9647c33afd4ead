package org.splicesig.netty.internal.http;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.splicesig.netty.internal.failure.FatalErrors;

/** Two threads, of which a client may use one. */
class WorkersTest {
  private final Workers workers = new Workers("worker", 1, 10_000, new FatalErrors());
  private final BlockingQueue<String> done = new LinkedBlockingQueue<>();
  private final List<Semaphore> gates = new ArrayList<>();

  @AfterEach
  void close() {
    gates.forEach(Semaphore::release);
    workers.close();
  }

  /** Has a client hold a thread until the result is released. */
  private Semaphore occupy(String client) {
    var gate = new Semaphore(0);
    gates.add(gate);
    workers.finish(client, gate::acquireUninterruptibly);
    return gate;
  }

  private void assertDone(String... names) throws InterruptedException {
    for (String name : names) {
      assertThat(done.poll(1, MINUTES)).isEqualTo(name);
    }
  }

  @Test
  void aClientThatFloodsLeavesAThreadAndRoomForAnother() throws InterruptedException {
    occupy("flood");
    for (int waiting = 0; waiting <= 128; waiting++) {
      workers.requireRoom("flood");
      occupy("flood");
    }
    assertThatThrownBy(() -> workers.requireRoom("flood")).hasMessageContaining("behind");

    workers.requireRoom("quiet");
    workers.start("quiet", 5_000, () -> done.add("quiet"));
    assertDone("quiet");
  }

  @Test
  void clientsTakeTurnsAtTheLastThread() throws InterruptedException {
    occupy("stuck");
    Semaphore gate = occupy("a");
    for (String client : List.of("a", "a", "a", "b", "b", "c")) {
      workers.start(client, 0, () -> done.add(client));
    }
    gate.release();
    assertDone("a", "b", "c", "a", "b", "a");
  }

  @Test
  void aClientFinishesBeforeItStartsAndIsToldWhenItIsBehind() throws InterruptedException {
    Semaphore gate = occupy("a");
    workers.start("a", 6_000, () -> done.add("first start"));
    workers.requireRoom("a");
    workers.start("a", 6_000, () -> done.add("second start"));
    workers.finish("a", () -> done.add("finish"));
    assertThatThrownBy(() -> workers.requireRoom("a")).isInstanceOf(Problem.class);

    gate.release();

    assertDone("finish", "first start", "second start");
    workers.requireRoom("a");
  }

  @Test
  void aTaskThatThrowsCostsItsClientNoThread() throws InterruptedException {
    workers.finish(
        "a",
        () -> {
          throw new IllegalStateException();
        });
    workers.finish("a", () -> done.add("next"));
    assertDone("next");
  }
}
