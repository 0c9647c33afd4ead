package org.splicesig.internal.tree;

import static org.splicesig.internal.tree.Hasher.HASH;

import java.util.Arrays;
import org.splicesig.spi.ConsistencyProof;

/**
 * Shows that the tree of size {@code to} extends the tree of size {@code from}. It holds the stubs
 * of the proof with that one splice and no leaves: first the older tree's peaks, one for each bit
 * of {@code from}, then the nodes that cover the rest. Immutable, and O(log n) in size.
 */
public final class Splice implements ConsistencyProof {
  private final long from;
  private final long to;
  private final byte[] stubs;

  Splice(long from, long to, byte[] stubs) {
    this.from = from;
    this.to = to;
    this.stubs = stubs;
  }

  static int countStubs(long from, long to) {
    return Long.bitCount(from) + Shape.stubsToEnd(from, to);
  }

  public long from() {
    return from;
  }

  @Override
  public int length() {
    return stubs.length;
  }

  /** Returns the root at {@code from}, by folding its peaks from the right. */
  byte[] olderRoot(NodeMemo memo) {
    int at = (Long.bitCount(from) - 1) * HASH;
    byte[] root = Arrays.copyOfRange(stubs, at, at + HASH);
    for (at -= HASH; at >= 0; at -= HASH) {
      memo.node(at / HASH, stubs, at, root, 0, root, 0);
    }
    return root;
  }

  /** Returns the newer tree, opened along the older one's right edge. */
  public PrunedTree pruned() {
    return PrunedTree.of(new Shape(to, Shape.NONE, new long[] {from}), stubs, 0, new byte[0]);
  }

  /**
   * Returns the splice from this one's older tree to the newer tree of {@code next}, which must
   * start at the tree where this one ends.
   *
   * <p>The nodes that are complete at {@code to} come from here, and those that lie wholly after it
   * from {@code next}. Only the one that spans it is hashed.
   */
  public Splice then(Splice next, Hasher hasher) {
    byte[] joined = new byte[countStubs(from, next.to) * HASH];
    long lo = from;
    int at = Long.bitCount(from) * HASH;
    for (; lo + Long.lowestOneBit(lo) <= to; lo += Long.lowestOneBit(lo)) {
      at += HASH;
    }
    System.arraycopy(stubs, 0, joined, 0, at);
    int nextAt = Long.bitCount(lo) * HASH;
    if (lo < to) {
      nextAt = next.hash(lo, Math.min(lo + Long.lowestOneBit(lo), next.to), joined, at, hasher);
      at += HASH;
    }
    System.arraycopy(next.stubs, nextAt, joined, at, joined.length - at);
    return new Splice(from, next.to, joined);
  }

  /** Hashes a node that has {@code from} inside; returns the offset of the first stub after it. */
  private int hash(long lo, long hi, byte[] out, int outAt, Hasher hasher) {
    long mid = Shape.split(lo, hi);
    int leftAt = Long.bitCount(lo) * HASH;
    if (from > mid) {
      int after = hash(mid, hi, out, outAt, hasher);
      hasher.node(stubs, leftAt, out, outAt, out, outAt);
      return after;
    }
    int rightAt;
    if (from < mid) {
      rightAt = hash(lo, mid, out, outAt, hasher);
      hasher.node(out, outAt, stubs, rightAt, out, outAt);
    } else {
      rightAt = leftAt + HASH;
      hasher.node(stubs, leftAt, stubs, rightAt, out, outAt);
    }
    return rightAt + HASH;
  }
}
