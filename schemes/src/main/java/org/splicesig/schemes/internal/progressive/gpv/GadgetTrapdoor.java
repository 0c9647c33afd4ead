package org.splicesig.schemes.internal.progressive.gpv;

import java.nio.ShortBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.splicesig.schemes.internal.progressive.linear.SeededBytes;
import org.splicesig.schemes.internal.progressive.linear.Trapdoor;

/**
 * A GPV private key with Micciancio and Peikert's trapdoor. The public matrix is [I | U | G - [I |
 * U]R], where U is uniform, R is small and secret, and row i of G has 1, 2, 4 and so on in its i-th
 * block. It takes (Rz, z) to Gz, and Gz = y is easy to solve with a short z.
 *
 * <p>Signing is not constant-time, and its samplers use floating point with no proof that their
 * output hides R.
 */
final class GadgetTrapdoor implements Trapdoor<PreimageClaim> {
  private final GpvParameters parameters;
  private final short[][] trapdoor;
  private final Perturbation perturbation;
  private final Gadget gadget;
  private final int[][] uniform;
  private final GpvMatrix publicMatrix;

  /** Takes time cubic in the rows, for two products of matrices. */
  GadgetTrapdoor(GpvParameters parameters, SeededBytes coins) {
    this.parameters = parameters;
    int rows = parameters.rows();
    trapdoor = new short[2 * rows][parameters.gadgetColumns()];
    Perturbation hiding;
    do {
      for (short[] row : trapdoor) {
        for (int i = 0; i < row.length; i++) {
          row[i] = (short) (Long.bitCount(coins.nextLong()) - Long.SIZE / 2);
        }
      }
      hiding = Perturbation.hiding(trapdoor, parameters.deviation());
    } while (hiding == null);
    perturbation = hiding;
    gadget = new Gadget(parameters);
    uniform = new int[rows][rows];
    for (int[] row : uniform) {
      Arrays.setAll(row, i -> coins.below(parameters.modulus()));
    }
    publicMatrix = new GpvMatrix(parameters, publicRows());
  }

  private int[][] publicRows() {
    int rows = parameters.rows();
    int bits = parameters.bits();
    int[][] result = new int[rows][];
    Arrays.setAll(result, i -> Arrays.copyOf(uniform[i], rows + parameters.gadgetColumns()));
    // A square of R at a time, so that it stays in the cache.
    int[][] square = new int[rows][rows];
    for (int start = 0; start < parameters.gadgetColumns(); start += rows) {
      for (int i = 0; i < rows; i++) {
        for (int j = 0; j < rows; j++) {
          square[i][j] = trapdoor[rows + i][start + j];
        }
      }
      for (int i = 0; i < rows; i++) {
        long[] product = times(uniform[i], square);
        for (int j = start; j < start + rows; j++) {
          long power = j / bits == i ? 1L << (j % bits) : 0;
          result[i][rows + j] = reduce(power - trapdoor[i][j] - product[j - start]);
        }
      }
    }
    return result;
  }

  /** The lanes are safe: 512 limbs of up to 2^15, times entries of up to 32, stay within 2^29. */
  private static long[] times(int[] residues, int[][] square) {
    int[] low = new int[square.length];
    int[] high = new int[square.length];
    for (int i = 0; i < square.length; i++) {
      Products.addMultiple(low, Limbs.low(residues[i]), square[i]);
      Products.addMultiple(high, Limbs.high(residues[i]), square[i]);
    }
    long[] product = new long[square.length];
    Arrays.setAll(product, j -> low[j] + ((long) high[j] << Limbs.BITS));
    return product;
  }

  @Override
  public GpvMatrix publicMatrix() {
    return publicMatrix;
  }

  @Override
  public byte[] sign(byte[] data, SeededBytes coins) {
    byte[] salt = coins.bytes(GpvParameters.SALT_BYTES);
    return GpvMatrix.signature(salt, preimage(publicMatrix.hash(salt, data), coins));
  }

  /** Returns a vector within the sizes that the public matrix takes to the target. */
  short[] preimage(int[] target, SeededBytes coins) {
    while (true) {
      short[] vector = narrow(sample(target, coins));
      if (vector != null && ShortVector.read(parameters, ShortBuffer.wrap(vector)) != null) {
        return vector;
      }
    }
  }

  private int[] sample(int[] target, SeededBytes coins) {
    int rows = parameters.rows();
    int bits = parameters.bits();
    int[] lower = new int[parameters.gadgetColumns()];
    Arrays.setAll(lower, i -> perturbation.lower(coins));
    long[] image = timesTrapdoor(lower);
    int[] upper = perturbation.upper(image, coins);

    // The matrix takes the noise to [I | U](upper - R lower) + G lower; z makes up the rest.
    int[] z = new int[lower.length];
    for (int i = 0; i < rows; i++) {
      long rest = target[i] - (upper[i] - image[i]);
      for (int j = 0; j < rows; j++) {
        rest = reduce(rest - uniform[i][j] * (upper[rows + j] - image[rows + j]));
      }
      for (int j = 0; j < bits; j++) {
        rest -= (long) lower[i * bits + j] << j;
      }
      System.arraycopy(gadget.digits(reduce(rest), coins), 0, z, i * bits, bits);
    }

    long[] moved = timesTrapdoor(z);
    int[] vector = new int[parameters.columns()];
    Arrays.setAll(
        vector,
        i -> i < 2 * rows ? upper[i] + (int) moved[i] : lower[i - 2 * rows] + z[i - 2 * rows]);
    return vector;
  }

  private long[] timesTrapdoor(int[] vector) {
    long[] product = new long[trapdoor.length];
    Arrays.setAll(product, i -> Products.dot(vector, trapdoor[i]));
    return product;
  }

  private int reduce(long value) {
    return Math.floorMod(value, parameters.modulus());
  }

  private static short @Nullable [] narrow(int[] vector) {
    short[] narrow = new short[vector.length];
    for (int i = 0; i < vector.length; i++) {
      narrow[i] = (short) vector[i];
      if (narrow[i] != vector[i]) {
        return null;
      }
    }
    return narrow;
  }
}
