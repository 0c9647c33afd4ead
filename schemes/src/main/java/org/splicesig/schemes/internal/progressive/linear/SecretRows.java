package org.splicesig.schemes.internal.progressive.linear;

import com.google.common.math.DoubleMath;
import java.security.SecureRandom;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Sets of secret combinations of a key's rows. A forger can aim at a public code but not at these,
 * so each is worth all the bits of the modulus: three times a coded row's in Wave, and over ten
 * times in GPV. A set costs as much to make as dozens of plain checks.
 *
 * <p>A set serves one test at a time, and serves again only if all its rows held. A valid signature
 * satisfies them whatever they are, so nothing is known about a set that is in use, unless a
 * forgery has passed the whole of it. There are never more sets than there have been threads in
 * {@link #allHold} at once.
 */
final class SecretRows<V> {
  private final PublicMatrix<V> matrix;
  private final SecureRandom random;
  private final int count;
  private final double bits;
  private final Queue<LinearEquations<V>> idle = new ConcurrentLinkedQueue<>();

  SecretRows(PublicMatrix<V> matrix, int leastBits, SecureRandom random) {
    this.matrix = matrix;
    this.random = random;
    double bitsPerRow = DoubleMath.log2(matrix.modulus());
    count = (int) Math.ceil(leastBits / bitsPerRow);
    bits = count * bitsPerRow;
  }

  int count() {
    return count;
  }

  /** Returns b such that a forgery passes {@link #allHold} with a chance of 2^-b. */
  double bits() {
    return bits;
  }

  boolean allHold(V vector) {
    LinearEquations<V> rows = idle.poll();
    if (rows == null) {
      rows = matrix.combinations(count, SeededBytes.fresh(random));
    }
    for (int row = 0; row < count; row++) {
      if (!rows.holds(row, vector)) {
        return false;
      }
    }
    idle.add(rows);
    return true;
  }
}
