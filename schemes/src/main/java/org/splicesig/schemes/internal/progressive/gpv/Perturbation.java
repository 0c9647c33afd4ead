package org.splicesig.schemes.internal.progressive.gpv;

import static org.splicesig.schemes.internal.progressive.gpv.GpvParameters.GADGET_DEVIATION;
import static org.splicesig.schemes.internal.progressive.gpv.GpvParameters.SMOOTHING;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.splicesig.schemes.internal.progressive.linear.SeededBytes;

/**
 * The noise that hides a trapdoor R. A gadget solution z gives the preimage (Rz, z), whose
 * covariance shows R; this noise has the covariance that is missing from a sphere.
 *
 * <p>The entries that go with z are independent. Given those, the others need only a Cholesky
 * factor with as many rows as R, not as many as the signature.
 */
final class Perturbation {
  private final double lowerDeviation;
  private final double shift;
  private final double[][] factor;

  private Perturbation(double lowerDeviation, double shift, double[][] factor) {
    this.lowerDeviation = lowerDeviation;
    this.shift = shift;
    this.factor = factor;
  }

  /** Returns null if the trapdoor is too long for this deviation to hide. */
  static @Nullable Perturbation hiding(short[][] trapdoor, double deviation) {
    double variance = deviation * deviation;
    double lowerVariance = variance - GADGET_DEVIATION * GADGET_DEVIATION;
    double shift = -GADGET_DEVIATION * GADGET_DEVIATION / lowerVariance;
    int[][] gram = gram(trapdoor);
    double[][] factor = new double[gram.length][];
    for (int i = 0; i < factor.length; i++) {
      double[] row = new double[i + 1];
      factor[i] = row;
      for (int j = 0; j <= i; j++) {
        double rest = shift * variance * gram[i][j];
        for (int k = 0; k < j; k++) {
          rest -= row[k] * factor[j][k];
        }
        // Rounding to integers supplies the variance that is taken off here.
        row[j] = j < i ? rest / factor[j][j] : Math.sqrt(rest + variance - SMOOTHING * SMOOTHING);
      }
      if (Double.isNaN(row[i]) || row[i] == 0) {
        return null;
      }
    }
    return new Perturbation(Math.sqrt(lowerVariance), shift, factor);
  }

  /** Returns the lower triangle of R times its transpose. */
  private static int[][] gram(short[][] rows) {
    int size = rows[0].length / Limbs.CHUNKS;
    int[] lanes = new int[size / 2];
    short[][] chunks = new short[Limbs.CHUNKS][];
    int[][] gram = new int[rows.length][rows.length];
    for (int i = 0; i < rows.length; i++) {
      short[] row = rows[i];
      Arrays.setAll(chunks, c -> Arrays.copyOfRange(row, c * size, (c + 1) * size));
      for (int j = 0; j <= i; j++) {
        for (int c = 0; c < chunks.length; c++) {
          Products.addPairs(lanes, rows[j], c * size, chunks[c]);
        }
        gram[i][j] = (int) Products.drain(lanes, 0, lanes.length);
      }
    }
    return gram;
  }

  /** Returns one entry of the part that goes with z. */
  int lower(SeededBytes coins) {
    return Gaussian.sample(0, lowerDeviation, coins);
  }

  /** Returns the part that goes with Rz, given R times the other part. */
  int[] upper(long[] image, SeededBytes coins) {
    double[] normal = new double[factor.length];
    int[] upper = new int[factor.length];
    for (int i = 0; i < upper.length; i++) {
      normal[i] = coins.nextGaussian();
      double centre = shift * (double) image[i];
      for (int j = 0; j <= i; j++) {
        centre += factor[i][j] * normal[j];
      }
      upper[i] = Gaussian.sample(centre, SMOOTHING, coins);
    }
    return upper;
  }
}
