package org.splicesig.schemes.internal.progressive.primes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.math.LongMath;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PrimeOddsTest {
  @Test
  void theShortPrimesAreCountedExactly() {
    for (int bits = 8; bits <= 19; bits++) {
      assertThat(new PrimeOdds(bits, 100).candidates())
          .isEqualTo(
              LongStream.range(1L << (bits - 1), 1L << bits).filter(LongMath::isPrime).count());
    }
  }

  /** Schoenfeld's bound: up to x, the count is within sqrt(x) ln(x) / 8 pi of the integral. */
  @Test
  void theLongPrimesAreAsManyAsTheLogarithmicIntegralSays() {
    for (int bits = 20; bits <= WordModulus.MAX_BITS; bits++) {
      double least = Math.pow(2, bits - 1);
      int strips = 100_000;
      double integral = 0;
      for (int i = 0; i < strips; i++) {
        integral += least / strips / Math.log(least * (1 + (i + 0.5) / strips));
      }
      double slack = 2 * Math.sqrt(2 * least) * Math.log(2 * least) / (8 * Math.PI);
      assertThat((double) new PrimeOdds(bits, 100).candidates()).isCloseTo(integral, within(slack));
    }
  }

  @Test
  void theBoundsFollowFromTheCounts() {
    // 67 divisors among 54,042,323,540,385,838 primes, and 13 among 7,101,392,627,457,670.
    assertThat(new PrimeOdds(62, 4096).bounds().log2After(2)).isCloseTo(-99.04, within(0.005));
    assertThat(new PrimeOdds(59, 776).bounds().log2After(2)).isCloseTo(-97.91, within(0.005));
    // The paper claims 2^-60 for these.
    assertThat(new PrimeOdds(26, 4096).bounds().log2After(4)).isCloseTo(-53.9, within(0.1));
  }
}
