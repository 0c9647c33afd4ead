package org.splicesig.federation.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class FairExecutorTest {
  private final Deque<Runnable> threads = new ArrayDeque<>();
  private final FairExecutor executor =
      new FairExecutor(threads::add, 2, new QuietClients(() -> 0));
  private final List<String> ran = new ArrayList<>();

  private void submit(String client, int tasks) {
    IntStream.range(0, tasks).forEach(i -> executor.execute(client, () -> ran.add(client + i)));
  }

  @Test
  void aFloodGetsFewerThreadsOnlyWhileAQuietClientIsAbout() {
    var now = new AtomicLong();
    var quiet = new QuietClients(now::get);
    var large = new FairExecutor(threads::add, 8, quiet);
    for (int expected : new int[] {4, 2, 4}) {
      var deepest = new AtomicInteger();
      var depth = new AtomicInteger();
      // Each task starts the next thread inside itself, so the depth is how many run at once.
      Runnable task =
          () -> {
            deepest.accumulateAndGet(threads.size() > 10 ? depth.incrementAndGet() : 0, Math::max);
            Optional.ofNullable(threads.poll()).ifPresent(Runnable::run);
            depth.set(0);
          };
      IntStream.range(0, 20).forEach(i -> large.execute("flood", task));
      while (!threads.isEmpty()) {
        threads.remove().run();
      }
      assertThat(deepest).hasValue(expected);
      if (expected == 4) {
        quiet.note("quiet");
      } else {
        now.addAndGet(Duration.ofSeconds(10).toNanos());
      }
    }
  }

  @Test
  void aRestIsThreeTimesTheWorkWithinBoundsAndOnlyBesideAnother() {
    var quiet = new QuietClients(() -> 0);
    quiet.note("flood");
    assertThat(quiet.restAfter("flood", 5_000_000)).isZero();
    quiet.note("quiet");
    quiet.note("flood");
    assertThat(
            LongStream.of(1_000_000, 5_000_000, 1_000_000_000)
                .map(work -> quiet.restAfter("flood", work)))
        .containsExactly(0L, 15_000_000L, 100_000_000L);
  }

  @Test
  void clientsTakeTurns() {
    submit("flood", 3);
    submit("quiet", 2);

    threads.remove().run();

    assertThat(ran).containsExactly("flood0", "quiet0", "flood1", "quiet1", "flood2");
  }

  @Test
  void aClientWithItsShareOfTheThreadsLeavesTheRestToOthers() {
    executor.execute(
        "flood",
        () -> {
          submit("flood", 1);
          submit("quiet", 1);
          threads.remove().run();
          ran.add("the first ends");
        });

    threads.remove().run();

    assertThat(ran).containsExactly("quiet0", "the first ends", "flood0");
  }
}
