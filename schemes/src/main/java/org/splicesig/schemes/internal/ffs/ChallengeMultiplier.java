package org.splicesig.schemes.internal.ffs;

import java.math.BigInteger;

/** Multiplies by those of k fixed factors that a challenge chooses. */
interface ChallengeMultiplier {
  /**
   * Returns {@code start} times the chosen factors, reduced.
   *
   * @param challenge k bits; the lowest bit of the first byte stands for the first factor
   */
  BigInteger times(BigInteger start, byte[] challenge);
}
