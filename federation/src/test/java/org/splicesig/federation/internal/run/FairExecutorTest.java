package org.splicesig.federation.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FairExecutorTest {
  private final Deque<Runnable> threads = new ArrayDeque<>();
  private final FairExecutor executor = new FairExecutor(threads::add, 2);
  private final List<String> ran = new ArrayList<>();

  private void submit(String client, int tasks) {
    IntStream.range(0, tasks).forEach(i -> executor.execute(client, () -> ran.add(client + i)));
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
