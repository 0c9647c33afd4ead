package org.splicesig.schemes.internal.progressive.gpv;

import org.splicesig.schemes.internal.progressive.linear.SeededBytes;

/** The discrete Gaussian over the integers, by rejection in double precision. */
final class Gaussian {
  /** Less than 2^-60 of the weight lies beyond this many deviations. */
  private static final int TAIL = 9;

  private Gaussian() {}

  /** Returns a sample, after seven tries on average. Its time depends on the result. */
  static int sample(double centre, double deviation, SeededBytes coins) {
    int least = (int) Math.floor(centre - TAIL * deviation);
    int range = (int) Math.ceil(centre + TAIL * deviation) - least + 1;
    while (true) {
      int candidate = least + coins.below(range);
      double distance = (candidate - centre) / deviation;
      if (coins.nextDouble() < Math.exp(-distance * distance / 2)) {
        return candidate;
      }
    }
  }
}
