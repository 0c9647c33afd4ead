package org.splicesig.schemes.internal.progressive.gpv;

import java.util.Arrays;
import org.splicesig.schemes.internal.progressive.linear.LinearEquations;
import org.splicesig.schemes.internal.progressive.linear.SeededBytes;

/** Combinations of the rows of a GPV key [I | B], of which the factories take B in limbs. */
final class CombinedRows implements LinearEquations<PreimageClaim> {
  private final int[][] coefficients;
  private final short[][] tails;

  private CombinedRows(int count) {
    coefficients = new int[count][];
    tails = new short[count][];
  }

  /** Returns the key under its {@link ReedSolomon} code. */
  static CombinedRows coded(GpvParameters parameters, short[][] key) {
    int modulus = parameters.modulus();
    ReedSolomon code = new ReedSolomon(parameters);
    int[][] tails = code.encode(row -> Limbs.join(key[row], modulus));
    CombinedRows rows = new CombinedRows(tails.length);
    for (int row = 0; row < tails.length; row++) {
      rows.coefficients[row] = code.coefficients(row);
      rows.tails[row] = Limbs.split(tails[row], modulus);
      // Or the two forms, of up to 130 MB each, would be held at once.
      tails[row] = new int[0];
    }
    return rows;
  }

  static CombinedRows uniform(
      GpvParameters parameters, short[][] key, int count, SeededBytes coins) {
    int modulus = parameters.modulus();
    CombinedRows rows = new CombinedRows(count);
    Arrays.setAll(rows.coefficients, row -> new int[key.length]);
    int[][] sums = new int[count][parameters.tailColumns()];
    for (int i = 0; i < key.length; i++) {
      int[] residues = Limbs.join(key[i], modulus);
      for (int row = 0; row < count; row++) {
        rows.coefficients[row][i] = coins.below(modulus);
        Multiplier.of(rows.coefficients[row][i], modulus).addTo(sums[row], residues);
      }
    }
    Arrays.setAll(rows.tails, row -> Limbs.split(sums[row], modulus));
    return rows;
  }

  @Override
  public int count() {
    return tails.length;
  }

  @Override
  public boolean holds(int row, PreimageClaim claim) {
    return claim.satisfies(coefficients[row], tails[row]);
  }
}
