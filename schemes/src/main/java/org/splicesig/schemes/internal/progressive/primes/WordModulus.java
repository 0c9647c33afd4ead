package org.splicesig.schemes.internal.progressive.primes;

import static com.google.common.base.Preconditions.checkArgument;

import java.math.BigInteger;

/**
 * Arithmetic modulo a prime q that fits a word, with no division and no branch. A residue is any
 * long that is congruent to its number times 2^64 (Montgomery's form). Residues are added and
 * subtracted as longs, and the caller sees to it that they do not overflow.
 */
public final class WordModulus {
  public static final int MAX_BITS = 62;

  private final long prime;

  /** The inverse of the prime modulo 2^64. */
  private final long inverse;

  private final long one;

  public WordModulus(long prime) {
    checkArgument(prime > 4 && prime >> MAX_BITS == 0 && (prime & 1) == 1);
    this.prime = prime;
    inverse = BigInteger.valueOf(prime).modInverse(BigInteger.ONE.shiftLeft(64)).longValue();
    one = residue(BigInteger.ONE);
  }

  /** Returns a residue of at most q/2 in magnitude. This divides: it is for setting up. */
  public long residue(BigInteger number) {
    return centred(number.shiftLeft(64).mod(BigInteger.valueOf(prime)).longValue());
  }

  /** Returns a residue of the product, of at most q/2 + |ab|/2^64 in magnitude. */
  public long multiply(long a, long b) {
    return divideByWord(Math.multiplyHigh(a, b), a * b);
  }

  /** Returns another residue of the same number, of at most 3q/4 in magnitude. */
  public long shorten(long a) {
    return multiply(a, one);
  }

  /** Returns 0 if {@code a} is a residue of 0, and something else if not. */
  public long nonZero(long a) {
    return divideByWord(a >> 63, a);
  }

  /** Divides a number of two words by 2^64, once a multiple of q has cancelled its low word. */
  long divideByWord(long high, long low) {
    return high - Math.multiplyHigh(low * inverse, prime);
  }

  /** Returns the residue of the same number that is at most q/2 in magnitude. */
  long centred(long a) {
    long least = Math.floorMod(a, prime);
    return least > prime / 2 ? least - prime : least;
  }
}
