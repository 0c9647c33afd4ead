package org.splicesig.schemes.internal.progressive.gpv;

/** The claim that a public matrix [I | B] takes a short vector to a hash. For one thread. */
final class PreimageClaim {
  private final ShortVector vector;
  private final int modulus;

  /** The vector's head less the hash, not reduced. */
  private final int[] head;

  PreimageClaim(ShortVector vector, int[] hash, int modulus) {
    this.vector = vector;
    this.modulus = modulus;
    head = new int[hash.length];
    for (int i = 0; i < head.length; i++) {
      head[i] = vector.head[i] - hash[i];
    }
  }

  /** Tests one of the matrix's rows, given its part of B. */
  boolean satisfies(int row, short[] limbs) {
    return (head[row] + vector.timesTail(limbs)) % modulus == 0;
  }

  /** Tests a combination of the rows, given its coefficients and that combination of B. */
  boolean satisfies(int[] coefficients, short[] limbs) {
    // These products have 60 bits, so their halves are summed apart.
    long low = 0;
    long high = 0;
    for (int i = 0; i < head.length; i++) {
      long product = (long) coefficients[i] * head[i];
      low += product & 0xffffffffL;
      high += product >> 32;
    }
    return (((high % modulus) << 32) + low + vector.timesTail(limbs)) % modulus == 0;
  }
}
