package org.splicesig.schemes.internal.progressive.primes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.schemes.internal.progressive.ProgressiveSchemeContract.seeded;

import com.google.common.math.LongMath;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.splicesig.schemes.internal.progressive.ProgressiveScheme.Steps;

class SecretPrimesTest {
  private static final PrimeOdds WEAK = new PrimeOdds(12, 34);

  /** Each prime is known by the order in which it was drawn. */
  private final AtomicInteger drawn = new AtomicInteger();

  private final SecretPrimes<Integer> primes =
      new SecretPrimes<>(WEAK, seeded(1), unused -> drawn.getAndIncrement());

  /** Takes one step for each outcome, of a check that has {@code count}, and returns its primes. */
  private List<Integer> check(int count, boolean... outcomes) {
    List<Integer> used = new ArrayList<>();
    Steps steps = primes.steps(count, prime -> used.add(prime) && outcomes[used.size() - 1]);
    for (boolean outcome : outcomes) {
      assertThat(steps.next()).isEqualTo(outcome);
    }
    return used;
  }

  @Test
  void validSignaturesNeverWearPrimesOut() {
    for (int i = 0; i < 10 * WEAK.rejections(); i++) {
      assertThat(check(2, true, true)).containsExactly(0, 1);
    }
  }

  @Test
  void aFirstPrimeRejectsOnlyAsManyAsTheBoundAllowsFor() {
    check(2, true, true);
    for (int i = 0; i < WEAK.rejections(); i++) {
      assertThat(check(2, false)).containsExactly(0);
    }
    assertThat(check(2, true, true)).containsExactly(2, 3);
  }

  @Test
  void aLateRejectionRetiresEveryPrime() {
    check(3, true, true, true);
    assertThat(check(3, true, false)).containsExactly(0, 1);
    assertThat(check(3, true, true, true)).containsExactly(3, 4, 5);
  }

  @Test
  void anUnfinishedCheckKeepsItsPrimes() {
    check(2, true, true);
    assertThat(check(2, true)).containsExactly(0);
    assertThat(check(2, true, true)).containsExactly(2, 3);
  }

  @Test
  void aShortCheckCannotGiveAwayALongOnesPrimes() {
    check(2, true, true);
    assertThat(check(1, true)).containsExactly(2);
    assertThat(check(2, true, true)).containsExactly(0, 1);
  }

  /**
   * A forger who sees how far each check got. It goes through the primes, three to an error, and
   * keeps whichever passed a step. Were the primes reused regardless, it would soon win every time.
   */
  @Test
  void aForgerWhoLearnsFromEachCheckStaysUnderTheBound() {
    long[] all = LongStream.range(1 << 11, 1 << 12).filter(LongMath::isPrime).toArray();
    SecretPrimes<WordModulus> real = new SecretPrimes<>(WEAK, seeded(2), prime -> prime);
    int trials = 40_000;
    int passed = 0;
    int next = 0;
    for (int i = 0; i < trials; i++) {
      long product = all[next] * all[next + 1] * all[next + 2];
      Steps steps = real.steps(3, q -> q.nonZero(q.residue(BigInteger.valueOf(product))) == 0);
      if (steps.next(3) > 0) {
        passed++;
      } else {
        next = (next + 3) % all.length;
      }
    }
    double allowed = trials * Math.pow(2, WEAK.bounds().log2After(1));
    assertThat((double) passed).isBetween(0.8 * allowed, allowed + 4 * Math.sqrt(allowed));
  }
}
