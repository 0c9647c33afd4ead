package org.splicesig.schemes.internal.progressive.wave;

import org.splicesig.schemes.internal.progressive.linear.SeededBytes;

/**
 * How a word's trits fall into the secret pairs. A decoder left to itself gives shapes that show
 * which positions are paired, so the signer first draws the shape of a uniform word of the right
 * weight, and then decodes until it has just that shape.
 *
 * @param empty the pairs of two zeros
 * @param single the pairs with one zero
 * @param weightV the pairs whose v is not zero
 */
record PairCounts(int empty, int single, int weightV) {
  static PairCounts ofUniformWord(WaveParameters parameters, SeededBytes coins) {
    int zeros = parameters.length() - parameters.weight();
    int[] positions = coins.permutation(parameters.length());
    int empty = 0;
    for (int pair = 0; pair < parameters.half(); pair++) {
      if (positions[2 * pair] < zeros && positions[2 * pair + 1] < zeros) {
        empty++;
      }
    }
    int single = zeros - 2 * empty;
    // With one zero v is never zero; with none, it is for two of the four pairs of values.
    int weightV = single;
    for (int full = parameters.half() - empty - single; full > 0; full--) {
      weightV += coins.below(2);
    }
    return new PairCounts(empty, single, weightV);
  }
}
