package org.splicesig.schemes.progressive;

import org.splicesig.schemes.internal.progressive.CheckStates;

/**
 * Where a {@link ProgressiveCheck} stands. Only {@link Valid} lets you act on the message.
 *
 * <p>An error bound is the base-2 logarithm of the greatest chance that a forgery, however it was
 * built, passes this many steps. It is computed from the scheme's parameters, and is 0 before the
 * first step. It is not the chance that the signature at hand is forged.
 *
 * <p>Only a check makes a state, and it is immutable. There will always be these three kinds,
 * though each may gain methods.
 */
public sealed interface CheckState {
  /** Returns how many steps have been taken. */
  int steps();

  /** No step has failed so far. This may rank or schedule work, and is no verdict. */
  sealed interface Unfinished extends CheckState permits CheckStates.Unfinished {
    /** Returns how many more steps a valid signature takes. */
    int stepsLeft();

    /** Returns the error bound so far. */
    double errorBoundLog2();
  }

  /** A verdict, which no further step changes. */
  sealed interface Finished extends CheckState {
    /** Returns whether this is {@link Valid}. */
    default boolean isValid() {
      return this instanceof Valid;
    }
  }

  /**
   * The signature is certainly not valid. {@link #steps} counts the one that failed, and is 0 if
   * the signature was refused at sight, as for its length or an operand past its size.
   */
  sealed interface Rejected extends Finished permits CheckStates.Rejected {}

  /** Every step passed, and the bound is within the one that was asked for. */
  sealed interface Valid extends Finished permits CheckStates.Valid {
    /** Returns the error bound, which is negative infinity if the check was exact. */
    double errorBoundLog2();
  }
}
