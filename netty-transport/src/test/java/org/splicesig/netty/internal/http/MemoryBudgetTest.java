package org.splicesig.netty.internal.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryBudgetTest {
  private static final int MIB = 1 << 20;

  private final MemoryBudget memory = new MemoryBudget(64 * MIB);

  /** Adds requests of one size until one is refused. */
  private Deque<MemoryBudget.Lease> fill(String client, int bytes, Deque<MemoryBudget.Lease> held) {
    while (true) {
      MemoryBudget.Lease lease = memory.lease(client);
      try {
        lease.grow(bytes);
      } catch (Problem full) {
        assertThat(full.status()).isEqualTo(503);
        assertThat(memory.used()).isLessThanOrEqualTo(memory.limit());
        return held;
      }
      held.add(lease);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1_000, 64 << 10, MIB, 56 * MIB})
  void whateverOneClientTakesAnotherHasRoomForALargeRequest(int bytes) {
    Deque<MemoryBudget.Lease> flood = fill("flood", bytes, new ArrayDeque<>());
    fill("flood", 1_000, flood);
    long flooded = memory.used();

    MemoryBudget.Lease quiet = memory.lease("quiet");
    quiet.requireRoomToBeLarge();
    quiet.requireRoomToParse();
    assertThat(quiet.isTight()).isFalse();
    quiet.grow(3 * MIB);

    assertThat(memory.used()).isEqualTo(flooded + 3 * MIB);
    assertThat(flood.element().isTight()).isTrue();
  }

  @Test
  void largeRepliesThatNoHeadAnnouncedAreLetInOnlyBelowAHalf() {
    assertThat(fill("reader", MIB, new ArrayDeque<>())).hasSize(33);
  }

  @Test
  void twoBusyClientsTendToEqualShares() {
    Deque<MemoryBudget.Lease> first = fill("first", 64 << 10, new ArrayDeque<>());
    Deque<MemoryBudget.Lease> second = fill("second", 64 << 10, new ArrayDeque<>());
    assertThat(first.size()).isGreaterThan(10 * second.size());

    // Each in turn finishes some requests, and at once takes all that it can.
    for (int round = 0; round < 200; round++) {
      for (int i = 0; i < 32; i++) {
        first.remove().shrinkTo(0);
      }
      fill("first", 64 << 10, first);
      for (int i = 0; i < 32; i++) {
        second.remove().shrinkTo(0);
      }
      fill("second", 64 << 10, second);
    }
    assertThat((double) first.size() / second.size()).isBetween(0.8, 1.25);
  }
}
