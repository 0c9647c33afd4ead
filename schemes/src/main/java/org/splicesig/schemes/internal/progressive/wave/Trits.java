package org.splicesig.schemes.internal.progressive.wave;

import org.splicesig.schemes.internal.progressive.linear.SeededBytes;

/**
 * Vectors over GF(3), bit-sliced. Each 64 trits take two longs: in the first a bit says that the
 * trit is not zero, and in the second that it is 2. A vector may start anywhere in an array.
 */
final class Trits {
  private static final int FIVE_TRITS = 243;

  /** The base-3 digits of each index: their first bits, and 32 places up their second bits. */
  private static final long[] DIGITS = new long[FIVE_TRITS];

  static {
    for (int value = 1; value < FIVE_TRITS; value++) {
      DIGITS[value] = DIGITS[value / 3] << 1 | (value % 3 > 0 ? 1 : 0) | (value % 3 / 2L) << 32;
    }
  }

  private Trits() {}

  static int longs(int trits) {
    return 2 * ((trits + Long.SIZE - 1) / Long.SIZE);
  }

  static int get(long[] vector, int at, int index) {
    int word = at + 2 * (index / Long.SIZE);
    return (int) (((vector[word] >>> index) & 1) + ((vector[word + 1] >>> index) & 1));
  }

  /** Sets a trit to any integer, modulo 3. */
  static void set(long[] vector, int at, int index, int value) {
    int word = at + 2 * (index / Long.SIZE);
    long trit = Math.floorMod(value, 3);
    vector[word] = (vector[word] & ~(1L << index)) | ((trit + 1) / 2) << index;
    vector[word + 1] = (vector[word + 1] & ~(1L << index)) | (trit / 2) << index;
  }

  /** Adds 1 or 2 times the source to the target. */
  static void add(long[] target, int at, int factor, long[] source, int from, int longs) {
    long negate = factor == 2 ? -1 : 0;
    for (int i = 0; i < longs; i += 2) {
      long sourceSet = source[from + i];
      long sourceTwo = source[from + i + 1] ^ (sourceSet & negate);
      long targetTwo = target[at + i + 1];
      long p = target[at + i] ^ sourceTwo;
      long q = targetTwo ^ sourceSet;
      target[at + i] = (p ^ targetTwo) | (q ^ sourceTwo);
      target[at + i + 1] = p & q;
    }
  }

  /** Returns the inner product, not yet reduced. Each step of a check is one of these. */
  static int dot(long[] left, int at, long[] right, int from, int longs) {
    int sum = 0;
    for (int i = 0; i < longs; i += 2) {
      // A product that is not zero counts once, and once more if the factors differ.
      long both = left[at + i] & right[from + i];
      sum += Long.bitCount(both) + Long.bitCount(both & (left[at + i + 1] ^ right[from + i + 1]));
    }
    return sum;
  }

  static int weight(long[] vector) {
    int weight = 0;
    for (int i = 0; i < vector.length; i += 2) {
      weight += Long.bitCount(vector[i]);
    }
    return weight;
  }

  /** Says whether these longs encode so many trits: no second bit alone, and none past the end. */
  static boolean isCanonical(long[] vector, int at, int trits) {
    int end = at + longs(trits);
    long stray = vector[end - 2] & ~lastWordMask(trits);
    for (int i = at; i < end; i += 2) {
      stray |= vector[i + 1] & ~vector[i];
    }
    return stray == 0;
  }

  /** Returns uniform trits, five from each byte below 243. */
  static long[] random(int trits, SeededBytes coins) {
    long[] vector = new long[longs(trits)];
    for (int i = 0; i < vector.length; i += 2) {
      long set = 0;
      long two = 0;
      for (int filled = 0; filled < Long.SIZE; filled += 5) {
        int value;
        do {
          value = coins.nextByte();
        } while (value >= FIVE_TRITS);
        set |= (DIGITS[value] & 0xff) << filled;
        two |= (DIGITS[value] >>> 32) << filled;
      }
      vector[i] = set;
      vector[i + 1] = two;
    }
    vector[vector.length - 2] &= lastWordMask(trits);
    vector[vector.length - 1] &= lastWordMask(trits);
    return vector;
  }

  private static long lastWordMask(int trits) {
    return -1L >>> -trits;
  }
}
