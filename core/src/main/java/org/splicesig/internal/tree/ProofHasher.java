package org.splicesig.internal.tree;

import static org.splicesig.internal.tree.Hasher.HASH;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Computes the roots of proofs, and remembers the path to the last single leaf so that its
 * neighbours cost about one node hash each. The result never depends on what is remembered. Not
 * thread-safe.
 *
 * <p>Two proofs of one size and splices open the same nodes outside the smallest subtree that holds
 * both leaves. If that subtree's children hash the same in both, and every stub outside it is the
 * same, then so are the roots. Both comparisons are needed: a known node saves hashing, not
 * checking, and one swapped stub would yield a forged older root.
 */
public final class ProofHasher {
  private static final int MAX_DEPTH = 40;
  private static final int PAIR = 2 * HASH;
  private static final byte[] EMPTY = new byte[0];

  /** Above any honest signature of one leaf. A longer array is not held on to. */
  private static final int MAX_REMEMBERED_BYTES = 96 << 10;

  private final Hasher hasher;
  private final NodeMemo memo;

  // The proof being hashed, and how much of it has been used.
  private long[] leaves = Shape.NONE;
  private long[] splices = Shape.NONE;
  private byte[] stubs = EMPTY;
  private byte[] leafHashes = EMPTY;
  private int stubsStart;
  private int stubsEnd;
  private int stubAt;
  private int leaf;
  private int splice;

  /** The root, then the two children of the open node at each depth. */
  private final byte[] stack = new byte[HASH + MAX_DEPTH * PAIR];

  // The splices being collected by a walk from the root, and where each one's next stub goes.
  private byte @Nullable [][] collected;
  private final int[] collectAt = new int[16];

  // The last proof of a single leaf: for each node on the leaf's path, its range, its children,
  // and the bytes of stubs before and after it.
  private @Nullable Roots lastRoots;
  private long[] lastSplices = Shape.NONE;
  private byte[] lastStubs = EMPTY;
  private int lastStart;
  private int lastEnd;
  private int pathLength;
  private final long[] pathLo = new long[MAX_DEPTH];
  private final long[] pathHi = new long[MAX_DEPTH];
  private final int[] pathBefore = new int[MAX_DEPTH];
  private final int[] pathAfter = new int[MAX_DEPTH];
  private final byte[] pathChildren = new byte[HASH + MAX_DEPTH * PAIR];

  public ProofHasher(Hasher hasher) {
    this.hasher = hasher;
    memo = new NodeMemo(hasher, MAX_DEPTH);
  }

  /**
   * Hashes a proof of a tree of at most 2^40 leaves, with at most 16 splices.
   *
   * @param stubs kept until the next call, so nobody may change it
   * @param stubsAt where the stubs start in {@code stubs}: exactly as many as the shape calls for
   */
  public Roots hash(Shape shape, byte[] stubs, int stubsAt, int stubsLength, byte[] leafHashes) {
    this.leaves = shape.leaves();
    this.splices = shape.splices();
    this.stubs = stubs;
    this.leafHashes = leafHashes;
    stubsStart = stubsAt;
    stubsEnd = stubsAt + stubsLength;

    Roots roots = lastRoots;
    lastRoots = null;
    if (roots == null || !matchesLast(shape.size())) {
      roots = hashAll(shape.size());
    }
    if (leaves.length == 1 && shape.size() > 1 && stubs.length <= MAX_REMEMBERED_BYTES) {
      remember(roots);
    }
    // Let go of the caller's arrays, which may be megabytes.
    this.stubs = EMPTY;
    this.leafHashes = EMPTY;
    this.leaves = Shape.NONE;
    return roots;
  }

  private boolean matchesLast(long size) {
    if (leaves.length != 1 || size != pathHi[0] || !Arrays.equals(splices, lastSplices)) {
      return false;
    }
    int depth = pathLength - 1;
    while (leaves[0] < pathLo[depth] || leaves[0] >= pathHi[depth]) {
      depth--;
    }
    int before = pathBefore[depth];
    int after = pathAfter[depth];
    if (!Arrays.equals(
            stubs, stubsStart, stubsStart + before, lastStubs, lastStart, lastStart + before)
        || !Arrays.equals(stubs, stubsEnd - after, stubsEnd, lastStubs, lastEnd - after, lastEnd)) {
      return false;
    }
    rewind(before);
    collected = null;
    hashChildren(pathLo[depth], pathHi[depth], depth);
    int at = childrenAt(depth);
    return Hashes.equal(stack, at, pathChildren, at)
        && Hashes.equal(stack, at + HASH, pathChildren, at + HASH);
  }

  private Roots hashAll(long size) {
    byte[][] parts = new byte[splices.length][];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = new byte[Splice.countStubs(splices[i], size) * HASH];
      collectAt[i] = Long.bitCount(splices[i]) * HASH;
    }
    collected = parts;
    rewind(0);
    hashNode(0, size, 0, 0);
    Splice[] found = new Splice[parts.length];
    Arrays.setAll(found, i -> new Splice(splices[i], size, parts[i]));
    return new Roots(Arrays.copyOf(stack, HASH), List.of(found), memo);
  }

  private void rewind(int stubBytes) {
    stubAt = stubsStart + stubBytes;
    leaf = 0;
    splice = 0;
  }

  private static int childrenAt(int depth) {
    return HASH + depth * PAIR;
  }

  /** Puts the hash of {@code [lo, hi)} on the stack at {@code out}. */
  private void hashNode(long lo, long hi, int depth, int out) {
    while (splice < splices.length && splices[splice] <= lo) {
      splice++;
    }
    int firstSplice = splice;
    boolean hasLeaf = leaf < leaves.length && leaves[leaf] < hi;
    if (!hasLeaf && (splice == splices.length || splices[splice] >= hi)) {
      Hashes.copy(stubs, stubAt, stack, out);
      stubAt += HASH;
    } else if (hi - lo == 1) {
      Hashes.copy(leafHashes, HASH * leaf++, stack, out);
    } else {
      hashChildren(lo, hi, depth);
      int at = childrenAt(depth);
      boolean onPath = hasLeaf && leaves.length == 1;
      if (onPath) {
        Hashes.copy(stack, at, pathChildren, at);
        Hashes.copy(stack, at + HASH, pathChildren, at + HASH);
      }
      // Below a shared node, a path is new, and the memo would only cost.
      if (onPath && collected != null) {
        memo.node(depth, stack, at, stack, at + HASH, stack, out);
      } else {
        hasher.node(stack, at, stack, at + HASH, stack, out);
      }
      collect(lo, hi, firstSplice, at);
    }
  }

  private void hashChildren(long lo, long hi, int depth) {
    boolean onPath = leaves.length == 1 && lo <= leaves[0] && leaves[0] < hi;
    if (onPath) {
      pathLo[depth] = lo;
      pathHi[depth] = hi;
      pathBefore[depth] = stubAt - stubsStart;
      pathLength = depth + 1;
    }
    long mid = Shape.split(lo, hi);
    hashNode(lo, mid, depth + 1, childrenAt(depth));
    hashNode(mid, hi, depth + 1, childrenAt(depth) + HASH);
    if (onPath) {
      pathAfter[depth] = stubsEnd - stubAt;
    }
  }

  /** Gives each splice inside {@code [lo, hi)} the children that it does not pass through. */
  private void collect(long lo, long hi, int firstSplice, int childrenAt) {
    if (collected == null) {
      return;
    }
    long mid = Shape.split(lo, hi);
    for (int i = firstSplice; i < splices.length && splices[i] < hi; i++) {
      if (splices[i] >= mid) {
        Hashes.copy(stack, childrenAt, collected[i], Long.bitCount(lo) * HASH);
      }
      if (splices[i] <= mid) {
        Hashes.copy(stack, childrenAt + HASH, collected[i], collectAt[i]);
        collectAt[i] += HASH;
      }
    }
  }

  private void remember(Roots roots) {
    lastStubs = stubs;
    lastStart = stubsStart;
    lastEnd = stubsEnd;
    lastSplices = splices;
    lastRoots = roots;
  }
}
