package org.splicesig.schemes.internal.ffs;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.IntMath;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.splicesig.schemes.internal.number.Bytestrings;
import org.splicesig.schemes.internal.number.Factors;
import org.splicesig.schemes.internal.number.Modulus;

/**
 * A small verification key: the first k primes that are squares modulo n, in 16 bits each. All that
 * a challenge chooses multiply to less than one full-size number, so a table would gain little.
 */
final class SmallPrimes implements ChallengeMultiplier {
  private final Modulus n;
  private final int[] primes;

  private SmallPrimes(Modulus n, int[] primes) {
    this.n = n;
    this.primes = primes;
  }

  /** One prime in four will do, and 16 bits hold over 6,000. The prime 2 never does. */
  static SmallPrimes first(int k, Factors factors) {
    int[] primes =
        IntStream.rangeClosed(3, Character.MAX_VALUE)
            .filter(IntMath::isPrime)
            .filter(prime -> isSquare(prime, factors.p()) && isSquare(prime, factors.q()))
            .limit(k)
            .toArray();
    checkArgument(primes.length == k, "too few small primes are squares");
    return new SmallPrimes(factors.n(), primes);
  }

  /**
   * By quadratic reciprocity, an odd prime is a square modulo a prime p = 3 (mod 4) just when -p is
   * one modulo it. That moves Euler's test from a large modulus to a small one.
   */
  private static boolean isSquare(int prime, Modulus p) {
    return p.value()
        .negate()
        .modPow(BigInteger.valueOf(prime / 2), BigInteger.valueOf(prime))
        .equals(BigInteger.ONE);
  }

  /** Reads what {@link #encoded} wrote, or throws {@link IllegalArgumentException}. */
  static SmallPrimes read(ByteBuffer in, int k, Modulus n) {
    int[] primes = new int[k];
    for (int i = 0; i < k; i++) {
      primes[i] = in.getChar();
      checkArgument(
          IntMath.isPrime(primes[i]) && primes[i] > (i == 0 ? 2 : primes[i - 1]),
          "its small numbers are not odd primes in ascending order");
    }
    return new SmallPrimes(n, primes);
  }

  static int bytesFor(int k) {
    return k * Character.BYTES;
  }

  byte[] encoded() {
    ByteBuffer out = ByteBuffer.allocate(bytesFor(primes.length));
    Arrays.stream(primes).forEach(prime -> out.putChar((char) prime));
    return out.array();
  }

  /** Returns the private key under one factor of n: for each v, an s with s²v = 1. */
  List<BigInteger> inverseRoots(Modulus factor) {
    return Arrays.stream(primes)
        .mapToObj(prime -> BigInteger.valueOf(prime).modInverse(factor.value()))
        .map(inverse -> Factors.root(inverse, factor))
        .toList();
  }

  @Override
  public BigInteger times(BigInteger start, byte[] challenge) {
    BigInteger product = BigInteger.ONE;
    long word = 1;
    for (int i = 0; i < primes.length; i++) {
      word *= Bytestrings.chunk(challenge, i, 1) == 0 ? 1 : primes[i];
      if (Long.numberOfLeadingZeros(word) <= Character.SIZE) {
        product = product.multiply(BigInteger.valueOf(word));
        word = 1;
      }
    }
    return n.multiply(start, product.multiply(BigInteger.valueOf(word)));
  }
}
