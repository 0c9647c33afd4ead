package org.splicesig.internal.tree;

import static org.splicesig.internal.tree.Hasher.HASH;

/**
 * Which nodes a proof opens: those that hold one of its leaves, or have a splice strictly inside.
 * The unopened children of those nodes are its stubs.
 *
 * <p>The arrays are shared and never changed. They are strictly ascending, with leaves in {@code
 * [0, size)} and splices in {@code (0, size)}.
 */
public final class Shape {
  /** No leaves, or no splices. */
  @SuppressWarnings("MutablePublicArray") // It is empty.
  public static final long[] NONE = new long[0];

  private final long size;
  private final long[] leaves;
  private final long[] splices;

  public Shape(long size, long[] leaves, long[] splices) {
    this.size = size;
    this.leaves = leaves;
    this.splices = splices;
  }

  /** Returns where the node {@code [lo, hi)}, of two leaves or more, splits. */
  public static long split(long lo, long hi) {
    return lo + Long.highestOneBit(hi - lo - 1);
  }

  public long size() {
    return size;
  }

  public long[] leaves() {
    return leaves;
  }

  public long[] splices() {
    return splices;
  }

  /** Receives, left to right, the ranges that tile the tree. */
  interface Tiles {
    void stub(long lo, long hi);

    void leaf(long index);
  }

  /**
   * Visits the stubs and leaves without recursion, in O(1) for each.
   *
   * <p>The node that starts at {@code lo} and is as large as can be has {@code lowestOneBit(lo)}
   * leaves, cut off at the tree's size. If it must be opened, its left edge is followed down to the
   * largest complete node that ends by the next leaf or splice.
   */
  void visit(Tiles tiles) {
    int leaf = 0;
    int splice = 0;
    long lo = 0;
    while (lo < size) {
      long nextLeaf = leaf < leaves.length ? leaves[leaf] : size;
      if (nextLeaf == lo) {
        tiles.leaf(lo++);
        leaf++;
        continue;
      }
      while (splice < splices.length && splices[splice] <= lo) {
        splice++;
      }
      long stop = splice < splices.length ? Math.min(splices[splice], nextLeaf) : nextLeaf;
      do {
        long hi = lo == 0 ? size : Math.min(lo + Long.lowestOneBit(lo), size);
        if (hi > stop) {
          hi = lo + Long.highestOneBit(stop - lo);
        }
        tiles.stub(lo, hi);
        lo = hi;
      } while (lo < stop);
    }
  }

  /** Returns the number of stubs. */
  public int countStubs() {
    var counter =
        new Tiles() {
          int stubs;

          @Override
          public void stub(long lo, long hi) {
            stubs++;
          }

          @Override
          public void leaf(long index) {}
        };
    visit(counter);
    return counter.stubs;
  }

  /** Copies the stubs' hashes out of {@code tree}, left to right. */
  public void writeStubs(Nodes tree, byte[] out, int outAt) {
    visit(
        new Tiles() {
          int at = outAt;

          @Override
          public void stub(long lo, long hi) {
            tree.copy(lo, hi, out, at);
            at += HASH;
          }

          @Override
          public void leaf(long index) {}
        });
  }
}
