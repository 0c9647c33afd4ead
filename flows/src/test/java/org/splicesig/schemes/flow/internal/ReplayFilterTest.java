package org.splicesig.schemes.flow.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.schemes.flow.internal.ReplayFilter.Novelty.LATE;
import static org.splicesig.schemes.flow.internal.ReplayFilter.Novelty.NEW;
import static org.splicesig.schemes.flow.internal.ReplayFilter.Novelty.REPEATED;

import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.splicesig.schemes.flow.internal.ReplayFilter.Novelty;

class ReplayFilterTest {
  @Test
  void withinTheWindowItAgreesWithASetOfAllPackets() {
    Random random = new Random(1);
    var filter = new ReplayFilter(1, 16, -1);
    Set<Long> seen = new HashSet<>();
    long highest = 0;
    for (int i = 0; i < 20_000; i++) {
      long sequence =
          Math.max(0, highest + (i % 10 == 0 ? random.nextInt(40) : 2 - random.nextInt(22)));
      highest = Math.max(highest, sequence);
      Novelty expected = sequence <= highest - 16 ? LATE : seen.add(sequence) ? NEW : REPEATED;
      assertThat(filter.admit(1, sequence, 0)).isEqualTo(expected);
    }
  }

  @Test
  void nothingPassesTwiceHoweverFlowsComeAndGoAndClocksJump() {
    Random random = new Random(2);
    var filter = new ReplayFilter(3, 64, -1);
    Set<List<Long>> passed = new HashSet<>();
    for (int i = 0; i < 30_000; i++) {
      long flow = random.nextInt(6);
      long sequence = Math.max(0, i / 20 - random.nextInt(30));
      long time = sequence + (sequence * 7 + flow * 13) % 20;
      if (filter.admit(flow, sequence, time) == NEW) {
        assertThat(passed.add(List.of(flow, sequence))).isTrue();
      }
      assertThat(filter.flows()).isLessThanOrEqualTo(3);
    }
    assertThat(passed).hasSizeGreaterThan(1000);
  }

  @Test
  void aForgottenFlowGoesOnButIsNotReplayed() {
    var filter = new ReplayFilter(2, 64, -1);
    filter.admit(1, 0, 10);
    filter.admit(2, 0, 20);
    filter.admit(3, 0, 30);
    assertThat(filter.admit(1, 0, 10)).isEqualTo(LATE);
    assertThat(filter.admit(1, 1, 40)).isEqualTo(NEW);
    assertThat(filter.admit(1, 0, 10)).isEqualTo(LATE);
  }

  @Test
  void aReplayOfOldFlowsDoesNotPushOutALiveOne() {
    var filter = new ReplayFilter(2, 64, -1);
    filter.admit(0, 5, 1000);
    for (int old = 1; old < 100; old++) {
      filter.admit(old, 0, old);
    }
    assertThat(filter.admit(0, 4, 1000)).isEqualTo(NEW);
    assertThat(filter.admit(0, 5, 1000)).isEqualTo(REPEATED);
  }
}
