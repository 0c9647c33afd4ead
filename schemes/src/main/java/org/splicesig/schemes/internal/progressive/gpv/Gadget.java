package org.splicesig.schemes.internal.progressive.gpv;

import static org.splicesig.schemes.internal.progressive.gpv.GpvParameters.GADGET_DEVIATION;

import java.util.Arrays;
import org.splicesig.schemes.internal.progressive.linear.SeededBytes;

/**
 * Writes a residue as small Gaussian multiples of 1, 2, 4 and so on. It starts from the residue's
 * bits, and runs Klein's sampler over the lattice of the digits that sum to zero.
 */
final class Gadget {
  private final int[][] basis;
  private final double[][] orthogonal;
  private final double[] normsSquared;

  Gadget(GpvParameters parameters) {
    int bits = parameters.bits();
    basis = new int[bits][bits];
    for (int i = 0; i < bits - 1; i++) {
      basis[i][i] = 2;
      basis[i][i + 1] = -1;
    }
    basis[bits - 1] = bits(parameters.modulus(), bits);

    orthogonal = new double[bits][];
    normsSquared = new double[bits];
    for (int i = 0; i < bits; i++) {
      double[] vector = Arrays.stream(basis[i]).asDoubleStream().toArray();
      for (int earlier = 0; earlier < i; earlier++) {
        double share = coordinate(basis[i], earlier);
        for (int j = 0; j < bits; j++) {
          vector[j] -= share * orthogonal[earlier][j];
        }
      }
      orthogonal[i] = vector;
      normsSquared[i] = Arrays.stream(vector).map(entry -> entry * entry).sum();
    }
  }

  int[] digits(int residue, SeededBytes coins) {
    int[] digits = bits(residue, basis.length);
    for (int i = basis.length - 1; i >= 0; i--) {
      double deviation = GADGET_DEVIATION / Math.sqrt(normsSquared[i]);
      int multiple = Gaussian.sample(coordinate(digits, i), deviation, coins);
      for (int j = 0; j < digits.length; j++) {
        digits[j] -= multiple * basis[i][j];
      }
    }
    return digits;
  }

  private double coordinate(int[] vector, int axis) {
    double product = 0;
    for (int j = 0; j < vector.length; j++) {
      product += vector[j] * orthogonal[axis][j];
    }
    return product / normsSquared[axis];
  }

  private static int[] bits(int value, int count) {
    int[] bits = new int[count];
    Arrays.setAll(bits, i -> (value >> i) & 1);
    return bits;
  }
}
