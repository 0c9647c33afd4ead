package org.splicesig.schemes.internal.progressive.primes;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.DoubleMath;
import org.splicesig.schemes.internal.progressive.ErrorBounds;

/**
 * The odds that a false equation holds modulo a prime drawn uniformly from those of one length.
 *
 * @param primeBits each prime lies between 2^(primeBits - 1) and 2^primeBits
 * @param errorBits the two sides of any equation differ by less than 2^errorBits
 */
public record PrimeOdds(int primeBits, int errorBits) {
  private static final int MAX_STEPS = 64;
  private static final int MAX_REJECTIONS = 1 << 16;

  /** At index n, how many primes there are up to 2^n: sequence A007053 of the OEIS. */
  private static final long[] PRIMES_UP_TO = {
    0,
    1,
    2,
    4,
    6,
    11,
    18,
    31,
    54,
    97,
    172,
    309,
    564,
    1028,
    1900,
    3512,
    6542,
    12251,
    23000,
    43390,
    82025,
    155611,
    295947,
    564163,
    1077871,
    2063689,
    3957809,
    7603553,
    14630843,
    28192750,
    54400028,
    105097565,
    203280221,
    393615806,
    762939111,
    1480206279,
    2874398515L,
    5586502348L,
    10866266172L,
    21151907950L,
    41203088796L,
    80316571436L,
    156661034233L,
    305761713237L,
    597116381732L,
    1166746786182L,
    2280998753949L,
    4461632979717L,
    8731188863470L,
    17094432576778L,
    33483379603407L,
    65612899915304L,
    128625503610475L,
    252252704148404L,
    494890204904784L,
    971269945245201L,
    1906879381028850L,
    3745011184713964L,
    7357400267843990L,
    14458792895301660L,
    28423094496953330L,
    55890484045084135L,
    109932807585469973L
  };

  public PrimeOdds {
    checkArgument(
        primeBits >= 8 && primeBits <= WordModulus.MAX_BITS && errorBits >= primeBits,
        "no odds for primes of %s bits and errors of %s",
        primeBits,
        errorBits);
  }

  /** Returns how many primes there are to draw from. */
  public long candidates() {
    return PRIMES_UP_TO[primeBits] - PRIMES_UP_TO[primeBits - 1];
  }

  /** Returns the most of them that divide one error: the product of one more is too large. */
  public int mostDivisors() {
    return (errorBits - 1) / (primeBits - 1);
  }

  /** Returns how many forgeries a prime may reject: too few to rule out a 16th of the primes. */
  public int rejections() {
    return (int) Math.min(MAX_REJECTIONS, candidates() / (16L * mostDivisors()));
  }

  /**
   * Returns the bounds for primes that are drawn independently. Each forgery that the first has
   * rejected showed that it is none of the divisors of that forgery's error, and all of those are
   * counted out. The others have rejected nothing.
   */
  public ErrorBounds bounds() {
    double divisors = mostDivisors();
    double first = DoubleMath.log2(divisors / ((double) candidates() - rejections() * divisors));
    double later = DoubleMath.log2(divisors / (double) candidates());
    return ErrorBounds.of(MAX_STEPS, steps -> first + (steps - 1) * later);
  }
}
