package org.splicesig.schemes.internal.progressive.linear;

import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A public key: a signature is valid if it can be read, and satisfies every row. Immutable.
 *
 * @param <V> a signature and its message's hash, decoded and within their sizes, for one thread
 */
public interface PublicMatrix<V> {
  /**
   * Decodes a signature and hashes its message. Returns null, having done no arithmetic with the
   * key, if the signature's length, encoding, norm or weight is wrong.
   */
  @Nullable V read(byte[] data, byte[] signature);

  /** Multiplies out the rows, and stops soon after the first that fails. */
  boolean isSatisfiedBy(V vector);

  /**
   * Returns the rows under an error-correcting code: a vector that fails one row here fails a large
   * share of those. It costs as much as hundreds of plain checks, or more.
   */
  LinearEquations<V> spread(SeededBytes coins);

  /** Returns the prime that the rows are taken modulo. */
  int modulus();

  /**
   * Returns uniform combinations of the rows. To someone who does not know them, a vector that
   * fails a row here passes each with a chance of one in {@link #modulus}.
   */
  LinearEquations<V> combinations(int count, SeededBytes coins);

  /** Returns a copy of a valid signature that can still be read, and fails few of the rows. */
  byte[] damage(byte[] signature, RandomGenerator random);

  byte[] encoded();
}
