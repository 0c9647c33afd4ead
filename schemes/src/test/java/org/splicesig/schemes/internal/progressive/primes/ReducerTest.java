package org.splicesig.schemes.internal.progressive.primes;

import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Against BigInteger, with the least and the greatest primes that are drawn. */
class ReducerTest {
  private final Random random = new Random(1);

  private static BigInteger number(long residue, BigInteger q) {
    return BigInteger.valueOf(residue).multiply(ONE.shiftLeft(64).modInverse(q)).mod(q);
  }

  @ParameterizedTest
  @ValueSource(longs = {131, 65_521, (1L << 59) - 55, (1L << 61) + 15, (1L << 62) - 57})
  void reducesNumbersOfEveryLength(long prime) {
    BigInteger q = BigInteger.valueOf(prime);
    WordModulus modulus = new WordModulus(prime);
    for (int length = 8; length <= 512; length += length < 70 ? 1 : 17) {
      BigInteger factor = new BigInteger(300, random);
      Reducer reducer = new Reducer(modulus, length, factor);
      byte[] bytes = new byte[length + 3];
      for (int trial = 0; trial < 8; trial++) {
        random.nextBytes(bytes);
        if (trial < 2) {
          Arrays.fill(bytes, 3, bytes.length, (byte) -trial);
        }
        long residue = reducer.residue(bytes, 3);
        assertThat(number(residue, q))
            .isEqualTo(new BigInteger(1, bytes, 3, length).multiply(factor).mod(q));
        assertThat(Math.abs((double) residue)).isLessThan(0.65 * (double) prime);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {131, 65_521, (1L << 59) - 55, (1L << 61) + 15, (1L << 62) - 57})
  void multipliesAnyLongsAndKnowsZero(long prime) {
    BigInteger q = BigInteger.valueOf(prime);
    WordModulus modulus = new WordModulus(prime);
    for (int trial = 0; trial < 500; trial++) {
      long a = trial == 0 ? Long.MIN_VALUE : random.nextLong();
      long b = trial == 0 ? Long.MIN_VALUE : random.nextLong();
      assertThat(number(modulus.multiply(a, b), q))
          .isEqualTo(number(a, q).multiply(number(b, q)).mod(q));
      assertThat(number(modulus.shorten(a), q)).isEqualTo(number(a, q));
      assertThat(modulus.nonZero(a) == 0).isEqualTo(a % prime == 0);
      assertThat(modulus.nonZero(a - a % prime)).isZero();
    }
  }
}
