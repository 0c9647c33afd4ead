package org.splicesig.schemes.internal.progressive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;
import org.splicesig.schemes.internal.progressive.CheckStates.Rejected;
import org.splicesig.schemes.internal.progressive.CheckStates.Unfinished;
import org.splicesig.schemes.internal.progressive.CheckStates.Valid;

class StepwiseCheckTest {
  private static final ErrorBounds TEN_BITS_A_STEP = ErrorBounds.of(20, steps -> -10.0 * steps);

  /** Starts where a clock that is only good for differences may: just short of overflow. */
  private long now = Long.MAX_VALUE - 150;

  private int taken;

  /** Begins a check whose steps take 100 ns each, and of which the first few pass. */
  private StepwiseCheck passing(int passes, int errorBits) {
    var key =
        new ProgressiveScheme.PublicKey() {
          @Override
          public ErrorBounds bounds() {
            return TEN_BITS_A_STEP;
          }

          @Override
          public Optional<ProgressiveScheme.Steps> begin(byte[] data, byte[] signature, int steps) {
            return Optional.of(
                () -> {
                  now += 100;
                  return ++taken <= passes;
                });
          }

          @Override
          public boolean verifyPlain(byte[] data, byte[] signature) {
            throw new AssertionError();
          }

          @Override
          public byte[] damage(byte[] data, byte[] signature, RandomGenerator random) {
            throw new AssertionError();
          }

          @Override
          public byte[] encoded() {
            throw new AssertionError();
          }
        };
    return new StepwiseCheck(key, new byte[0], new byte[0], errorBits);
  }

  @Test
  void aBudgetBuysStepsAndTheCheckResumes() {
    StepwiseCheck check = passing(20, 96);
    assertThat(check.advance(Duration.ZERO, () -> now)).isEqualTo(new Unfinished(0, 10, 0));
    assertThat(check.advance(Duration.ofNanos(-5), () -> now).steps()).isZero();
    assertThat(check.advance(Duration.ofNanos(300), () -> now))
        .isEqualTo(new Unfinished(3, 7, -30));
    assertThat(check.advance(Duration.ofNanos(101), () -> now))
        .isEqualTo(new Unfinished(5, 5, -50));
    assertThat(check.step()).isEqualTo(new Unfinished(6, 4, -60));
    assertThat(check.advance(ChronoUnit.FOREVER.getDuration(), () -> now))
        .isEqualTo(new Valid(10, -100));
    assertThat(taken).isEqualTo(10);
  }

  @Test
  void aVerdictStandsAndCostsNoMore() {
    StepwiseCheck check = passing(3, 96);
    check.step();
    assertThat(check.finish()).isEqualTo(new Rejected(4));
    assertThat(check.step()).isEqualTo(new Rejected(4));
    assertThat(check.advance(Duration.ofSeconds(1), () -> now)).isEqualTo(check.finish());
    assertThat(taken).isEqualTo(4);
  }

  @Test
  void theLastStepCanStillReject() {
    assertThat(passing(9, 96).finish()).isEqualTo(new Rejected(10));
  }

  @Test
  void takesTheFewestStepsThatReachTheBound() {
    for (int bits = 1; bits <= 200; bits++) {
      assertThat(TEN_BITS_A_STEP.stepsFor(bits)).isEqualTo((bits + 9) / 10);
    }
    assertThatIllegalArgumentException().isThrownBy(() -> passing(20, 0));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> passing(20, 201))
        .withMessage("this key's checks reach an error bound of 2^-200, not 2^-201");
  }
}
