package org.splicesig.schemes.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class InterleavedTimerTest {
  private long worked;
  private long waited;
  private final InterleavedTimer timer = new InterleavedTimer(() -> worked + waited, () -> worked);

  private boolean spend(long work, long wait) {
    worked += work;
    waited += wait;
    return true;
  }

  @Test
  void chargesSteadyWorkAloneAndEndsOnTime() {
    InterleavedTimer.Operation cold = timer.add("cold", i -> spend(i < 50 ? 100_000 : 2_000, 0));
    InterleavedTimer.Operation preempted = timer.add("preempted", i -> spend(5_000, 15_000));
    InterleavedTimer.Operation batch = timer.add("batch", 100, i -> spend(50_000, 0));
    List<Double> progress = new ArrayList<>();

    timer.run(Duration.ofMillis(15), progress::add);

    assertThat(List.of(cold.micros(), preempted.micros(), batch.micros()))
        .containsExactly(2.0, 5.0, 0.5);
    assertThat(worked + waited).isEqualTo(45_000_000);
    assertThat(progress).isSorted().endsWith(1.0);
  }

  @Test
  void aWrongResultGivesNoFigure() {
    InterleavedTimer.Operation lane = timer.add("rsa verify", i -> spend(1000, 0) && i != 7);
    assertThatIllegalStateException()
        .isThrownBy(() -> timer.run(Duration.ofMillis(15), done -> {}))
        .withMessageContaining("rsa verify");
    assertThatIllegalStateException().isThrownBy(lane::micros);
  }
}
