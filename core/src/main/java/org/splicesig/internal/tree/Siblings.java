package org.splicesig.internal.tree;

import static java.lang.Integer.numberOfLeadingZeros;
import static org.splicesig.internal.tree.Hasher.HASH;

/** A copy of the nodes inside one complete subtree of 2 to 32 leaves. Immutable. */
public final class Siblings {
  public static final int MAX_HEIGHT = 5;

  private final int height;

  /** In heap order, without the root: node n has the children 2n and 2n + 1, and is at n - 2. */
  private final byte[] nodes;

  /** Copies the subtree that starts at leaf {@code lo} of a tree that has a level to an array. */
  Siblings(byte[][] levels, int lo, int height) {
    this.height = height;
    nodes = new byte[(2 * leaves() - 2) * HASH];
    for (int level = 0; level < height; level++) {
      int width = leaves() >> level;
      System.arraycopy(
          levels[level], (lo >> level) * HASH, nodes, (width - 2) * HASH, width * HASH);
    }
  }

  /**
   * Returns the height of the largest subtree, up to {@link #MAX_HEIGHT}, that holds {@code leaf}
   * and lies within the leaves {@code [from, to)}.
   */
  public static int heightAround(int leaf, int from, int to) {
    // A subtree stops short of another leaf up to the highest bit in which the two differ.
    int nearest =
        Math.max(numberOfLeadingZeros(leaf ^ (from - 1)), numberOfLeadingZeros(leaf ^ to));
    return Math.min(MAX_HEIGHT, Integer.SIZE - 1 - nearest);
  }

  /** Returns how many stubs each leaf has inside the subtree. */
  public int height() {
    return height;
  }

  public int leaves() {
    return 1 << height;
  }

  /** Writes, left to right, the stubs of the subtree's leaf number {@code place}. */
  public void writeStubs(int place, byte[] out, int outAt) {
    for (int level = 0; level < height; level++) {
      int node = (leaves() + place) >> level;
      // Before it come the left siblings above it and, if it is on the right, all below it.
      int slot = Integer.bitCount(place >> (level + 1)) + level * (~node & 1);
      Hashes.copy(nodes, ((node ^ 1) - 2) * HASH, out, outAt + slot * HASH);
    }
  }
}
