package org.splicesig.federation.internal.trust;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CutOffPenaltyTest {
  private final CutOffPenalty penalty = new CutOffPenalty();
  private long now = Long.MAX_VALUE - SECONDS.toNanos(20);

  /** Offends until cut off, and returns for how many seconds that is. */
  private int offend() {
    for (int strike = 1; strike <= CutOffPenalty.STRIKES; strike++) {
      assertThat(penalty.strike(now)).isEqualTo(strike == CutOffPenalty.STRIKES);
    }
    int seconds = 0;
    for (; penalty.isCutOff(now); seconds++) {
      assertThat(penalty.strike(now)).as("its backlog adds nothing to a pause").isFalse();
      now += SECONDS.toNanos(1);
    }
    return seconds;
  }

  @Test
  void thePauseDoublesUpToAnHourAndIsForgottenInTime() {
    assertThat(IntStream.range(0, 12).map(i -> offend()))
        .containsExactly(5, 10, 20, 40, 80, 160, 320, 640, 1280, 2560, 3600, 3600);
    now += Duration.ofHours(3).toNanos();
    assertThat(offend()).isEqualTo(5);
  }

  @Test
  void aTrickleOfStrikesNeitherCutsOffNorKeepsAPenaltyAlive() {
    assertThat(IntStream.range(0, 3).map(i -> offend())).containsExactly(5, 10, 20);
    for (int i = 0; i < 100; i++) {
      now += Duration.ofMinutes(30).toNanos();
      assertThat(penalty.strike(now)).isFalse();
    }
    now += Duration.ofMinutes(61).toNanos();
    assertThat(offend()).isEqualTo(5);
  }

  @Test
  void aRecordEndsWithNoFurtherStrike() {
    offend();
    assertThat(penalty.hasRecord(now)).isTrue();
    assertThat(penalty.hasRecord(now + Duration.ofMinutes(61).toNanos())).isFalse();
  }
}
