package org.splicesig.schemes.flow;

import com.google.common.base.Ascii;
import org.jspecify.annotations.Nullable;
import org.splicesig.schemes.flow.internal.BlockHeader;

/**
 * The shape of the hash tree over a block. A receiver reads it from each datagram. Immutable, and
 * equal when the degrees are.
 */
public final class Chaining {
  /** The tree of degree 2, which has the smallest datagrams. Its signatures are format 1. */
  public static final Chaining BINARY = new Chaining(BlockHeader.FORMAT_1);

  /** One node over the whole block. Each datagram carries a hash of every other packet. */
  public static final Chaining STAR = new Chaining(BlockHeader.STAR);

  private final int degree;

  private Chaining(int degree) {
    this.degree = degree;
  }

  /**
   * Returns the tree whose nodes have up to {@code degree} children.
   *
   * @throws IllegalArgumentException unless it is 2 to 65,535
   */
  public static Chaining tree(int degree) {
    if (degree < BlockHeader.FORMAT_1 || degree >= BlockHeader.STAR) {
      throw notADegree(Integer.toString(degree));
    }
    return new Chaining(degree);
  }

  /**
   * Reads what {@link #toString} writes, in any letter case.
   *
   * @throws IllegalArgumentException for anything else
   */
  public static Chaining parse(String text) {
    if (Ascii.equalsIgnoreCase(text, "star")) {
      return STAR;
    }
    if (!text.matches("[0-9]{1,9}")) {
      throw notADegree(text);
    }
    return tree(Integer.parseInt(text));
  }

  private static IllegalArgumentException notADegree(String text) {
    return new IllegalArgumentException("'" + text + "' is not a degree from 2 to 65535, or star");
  }

  int degree() {
    return degree;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Chaining that && degree == that.degree;
  }

  @Override
  public int hashCode() {
    return degree;
  }

  /** Returns the degree in decimal, or {@code star}. */
  @Override
  public String toString() {
    return degree == BlockHeader.STAR ? "star" : Integer.toString(degree);
  }
}
