package org.splicesig.schemes.internal.progressive.wave;

import org.splicesig.schemes.internal.progressive.linear.LinearEquations;
import org.splicesig.schemes.internal.progressive.linear.SeededBytes;

/** Uniform combinations of the rows of a Wave key [I | B], of which it is given B. */
final class RandomRows implements LinearEquations<long[]> {
  /** The key's rows are taken four at a time, from a table of their 81 combinations. */
  private static final int GROUP = 4;

  private static final int COMBINATIONS = 81;

  private final TritMatrix rows;

  RandomRows(TritMatrix key, int length, SeededBytes coins) {
    int headLongs = Trits.longs(key.rows);
    rows = new TritMatrix(length, headLongs + key.stride);
    // The key starts with the identity, so a row's head is its combination.
    for (int row = 0; row < rows.rows; row++) {
      rows.put(row, Trits.random(key.rows, coins));
    }
    int stride = key.stride;
    long[] sums = new long[COMBINATIONS * stride];
    for (int first = 0; first < key.rows; first += GROUP) {
      int count = Math.min(GROUP, key.rows - first);
      for (int i = 0, known = 1; i < count; i++, known *= 3) {
        for (int sum = known; sum < 3 * known; sum++) {
          System.arraycopy(sums, (sum - known) * stride, sums, sum * stride, stride);
          Trits.add(sums, sum * stride, 1, key.words, (first + i) * stride, stride);
        }
      }
      for (int row = 0; row < rows.rows; row++) {
        int sum = 0;
        for (int i = count - 1; i >= 0; i--) {
          sum = 3 * sum + rows.get(row, first + i);
        }
        Trits.add(rows.words, row * rows.stride + headLongs, 1, sums, sum * stride, stride);
      }
    }
  }

  @Override
  public int count() {
    return rows.rows;
  }

  @Override
  public boolean holds(int row, long[] word) {
    return rows.dot(row, word, 0) % 3 == 0;
  }
}
