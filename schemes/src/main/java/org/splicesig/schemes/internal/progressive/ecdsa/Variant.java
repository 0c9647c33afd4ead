package org.splicesig.schemes.internal.progressive.ecdsa;

import java.nio.ByteBuffer;
import java.util.Optional;
import org.splicesig.schemes.internal.progressive.ErrorBounds;
import org.splicesig.schemes.internal.progressive.ProgressiveScheme.Steps;

/**
 * How one key's signatures carry a {@link PointAdditions} after their {@link PointClaim}, and how
 * it is checked.
 */
interface Variant {
  /** Returns the length of a signature, with its claim. */
  int length();

  void write(PointAdditions walk, ByteBuffer out);

  /** Returns whether every operand after the claim is within its size. */
  boolean fits(byte[] signature);

  ErrorBounds bounds();

  /** Begins to check a signature that fits, and whose claim is sound. */
  Optional<Steps> begin(byte[] signature, int steps);
}
