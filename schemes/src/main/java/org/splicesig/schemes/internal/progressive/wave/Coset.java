package org.splicesig.schemes.internal.progressive.wave;

import org.splicesig.schemes.internal.progressive.linear.SeededBytes;

/**
 * The words that share a syndrome, made ready for Prange's method: the caller picks the trits at
 * most positions, and the loose ones come out uniform among the solutions. One elimination pays for
 * any number of draws.
 */
final class Coset {
  private final TritMatrix checks;
  private final int[] pivots;
  private final int[] syndrome;
  private final int length;
  private final long[] looseMask;

  /**
   * Prepares the coset of {@code member}. The first {@code loose} positions of the order are the
   * loose ones. With g more of them than there are checks, they fail to suffice about once in 3^g,
   * and a draw then changes some of the caller's trits as well.
   */
  Coset(TritMatrix parityChecks, long[] member, int[] order, int loose) {
    checks = parityChecks.copy();
    pivots = checks.reduce(order);
    length = order.length;
    syndrome = new int[checks.rows];
    for (int row = 0; row < syndrome.length; row++) {
      syndrome[row] = checks.dot(row, member, 0);
    }
    looseMask = new long[checks.stride];
    for (int i = 0; i < loose; i++) {
      // A 2 has both of its bits set.
      Trits.set(looseMask, 0, order[i], 2);
    }
  }

  long[] draw(long[] picked, SeededBytes coins) {
    long[] word = Trits.random(length, coins);
    for (int i = 0; i < word.length; i++) {
      word[i] = (word[i] & looseMask[i]) | (picked[i] & ~looseMask[i]);
    }
    for (int row = 0; row < pivots.length; row++) {
      int missing = syndrome[row] - checks.dot(row, word, 0);
      Trits.set(word, 0, pivots[row], Trits.get(word, 0, pivots[row]) + missing);
    }
    return word;
  }
}
