package org.splicesig.schemes.internal.progressive.primes;

import static com.google.common.base.Preconditions.checkArgument;
import static org.splicesig.schemes.internal.progressive.Operands.word;

import java.math.BigInteger;

/**
 * Reduces big-endian numbers of one length modulo one prime, where they lie in a signature.
 *
 * <p>Each digit is multiplied by its place value, which is already reduced, and only the sum is
 * reduced again. So no multiplication waits for another. Digits have 7 bytes, which keeps them
 * positive and leaves the sum room, since the JVM has no addition with carry.
 */
public final class Reducer {
  private static final int DIGIT_BYTES = 7;
  private static final int MAX_BYTES = 512;

  private final WordModulus modulus;
  private final int length;

  /** The place value of each digit but the last, which holds the 1 to 7 bytes that are left. */
  private final long[] places;

  private final long lastPlace;
  private final long lastMask;

  /** Makes one that multiplies each number by {@code factor}, which costs nothing. */
  public Reducer(WordModulus modulus, int length, BigInteger factor) {
    checkArgument(length >= Long.BYTES && length <= MAX_BYTES);
    this.modulus = modulus;
    this.length = length;
    places = new long[(length - 1) / DIGIT_BYTES];
    int lastBits = 8 * (length - DIGIT_BYTES * places.length);
    lastMask = (1L << lastBits) - 1;
    // The one reduction of the sum divides by 2^64, which the places make up for.
    lastPlace = modulus.residue(factor.shiftLeft(64));
    long base = modulus.residue(BigInteger.ONE.shiftLeft(8 * DIGIT_BYTES));
    long place = modulus.residue(factor.shiftLeft(64 + lastBits));
    for (int i = places.length - 1; i >= 0; i--) {
      places[i] = place;
      place = modulus.centred(modulus.multiply(place, base));
    }
  }

  /** Returns a residue of at most q/2 + q/512 for each digit, so under 0.65 q, in magnitude. */
  public long residue(byte[] bytes, int at) {
    long last = word(bytes, at + length - Long.BYTES) & lastMask;
    long high = Math.multiplyHigh(last, lastPlace);
    long low = last * lastPlace;
    // The top halves of the low words, summed apart, tell how often their sum has overflowed.
    long tops = low >>> 32;
    for (int i = 0; i < places.length; i++) {
      long digit = word(bytes, at + DIGIT_BYTES * i) >>> 8;
      long product = digit * places[i];
      high += Math.multiplyHigh(digit, places[i]);
      low += product;
      tops += product >>> 32;
    }
    long bottoms = low - (tops << 32);
    return modulus.divideByWord(high + ((tops + (bottoms >>> 32)) >>> 32), low);
  }
}
