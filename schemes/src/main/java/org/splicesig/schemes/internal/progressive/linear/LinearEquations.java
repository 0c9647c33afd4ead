package org.splicesig.schemes.internal.progressive.linear;

/**
 * Linear equations, all of which a valid signature satisfies. Immutable.
 *
 * @param <V> a signature and its message's hash, decoded and within their sizes
 */
public interface LinearEquations<V> {
  int count();

  /** Tests one equation, at the cost of one inner product. */
  boolean holds(int row, V vector);
}
