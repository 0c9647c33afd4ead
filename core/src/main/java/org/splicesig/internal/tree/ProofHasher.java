package org.splicesig.internal.tree;

import static org.splicesig.internal.tree.Hasher.HASH;
import static org.splicesig.internal.tree.Hasher.PAIR;
import static org.splicesig.internal.tree.KnownPath.MAX_DEPTH;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Computes the roots of proofs. A {@link KnownPath} makes a neighbour of the last one cheap, and
 * the result never depends on it. Not thread-safe.
 */
public final class ProofHasher {
  private static final byte[] EMPTY = new byte[0];
  private static final int ROOT_AT = MAX_DEPTH * PAIR + 1;

  /** Above any honest signature of one leaf. A longer array is not held on to. */
  private static final int MAX_REMEMBERED_BYTES = 96 << 10;

  private final Hasher hasher;
  private final NodeMemo memo;
  private final KnownPath known;

  // The proof being walked, and how much of it has been used.
  private long[] leaves = Shape.NONE;
  private long[] splices = Shape.NONE;
  private byte[] stubs = EMPTY;
  private byte[] leafHashes = EMPTY;
  private int stubsStart;
  private int stubsEnd;
  private int stubAt;
  private int leaf;
  private int splice;

  /** The preimage of the open node at each depth, then the root. */
  private final byte[] stack = Hasher.pairs(MAX_DEPTH + 1);

  // The splices being collected by a walk from the root, and where each one's next stub goes.
  private byte @Nullable [][] collected;
  private final int[] collectAt = new int[16];

  public ProofHasher(Hasher hasher) {
    this.hasher = hasher;
    memo = new NodeMemo(hasher, MAX_DEPTH);
    known = new KnownPath(hasher);
  }

  /**
   * Hashes a proof of a tree of at most 2^40 leaves, with at most 16 splices.
   *
   * @param stubs kept until the next call, so nobody may change it
   * @param stubsAt where the stubs start in {@code stubs}: exactly as many as the shape calls for
   */
  public Roots hash(Shape shape, byte[] stubs, int stubsAt, int stubsLength, byte[] leafHashes) {
    boolean small = stubs.length <= MAX_REMEMBERED_BYTES;
    Roots roots = small ? known.rootsLike(shape) : null;
    if (roots != null && known.isNear(shape.leaves()[0])) {
      if (known.step(shape.leaves()[0], leafHashes, stubs, stubsAt)) {
        return roots;
      }
      roots = null;
    }
    known.forget();
    this.leaves = shape.leaves();
    this.splices = shape.splices();
    this.stubs = stubs;
    this.leafHashes = leafHashes;
    stubsStart = stubsAt;
    stubsEnd = stubsAt + stubsLength;
    if (roots == null || !meetsKnownPath()) {
      roots = hashAll(shape.size());
    }
    if (leaves.length == 1 && shape.size() > 1 && small) {
      known.remember(roots, shape, stubs, stubsStart, stubsEnd);
    }
    // Let go of the caller's arrays, which may be megabytes.
    this.stubs = EMPTY;
    this.leafHashes = EMPTY;
    this.leaves = Shape.NONE;
    return roots;
  }

  private boolean meetsKnownPath() {
    int depth = known.meet(leaves[0], stubs, stubsStart, stubsEnd);
    if (depth < 0) {
      return false;
    }
    rewind(known.stubBytesBefore(depth));
    collected = null;
    known.enter(depth, known.lo(depth), known.hi(depth), stubAt - stubsStart);
    hashChildren(known.lo(depth), known.hi(depth), depth);
    return known.hasChildren(depth, stack);
  }

  private Roots hashAll(long size) {
    byte[][] parts = new byte[splices.length][];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = new byte[Splice.countStubs(splices[i], size) * HASH];
      collectAt[i] = Long.bitCount(splices[i]) * HASH;
    }
    collected = parts;
    rewind(0);
    hashNode(0, size, 0, ROOT_AT);
    Splice[] found = new Splice[parts.length];
    Arrays.setAll(found, i -> new Splice(splices[i], size, parts[i]));
    return new Roots(Arrays.copyOfRange(stack, ROOT_AT, ROOT_AT + HASH), List.of(found), memo);
  }

  private void rewind(int stubBytes) {
    stubAt = stubsStart + stubBytes;
    leaf = 0;
    splice = 0;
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
      boolean onPath = hasLeaf && leaves.length == 1;
      if (onPath) {
        known.enter(depth, lo, hi, stubAt - stubsStart);
      }
      hashChildren(lo, hi, depth);
      if (onPath) {
        known.leave(depth, stack, stubsEnd - stubAt);
      }
      int pair = depth * PAIR;
      // A walk from the root keeps only its path, or its splices would push that out of the memo.
      if (onPath || collected == null) {
        memo.node(depth, stack, Hasher.child(pair, 0), stack, Hasher.child(pair, 1), stack, out);
      } else {
        hasher.pair(stack, pair, stack, out);
      }
      collect(lo, hi, firstSplice, pair);
    }
  }

  private void hashChildren(long lo, long hi, int depth) {
    long mid = Shape.split(lo, hi);
    hashNode(lo, mid, depth + 1, Hasher.child(depth * PAIR, 0));
    hashNode(mid, hi, depth + 1, Hasher.child(depth * PAIR, 1));
  }

  /** Gives each splice inside {@code [lo, hi)} the children that it does not pass through. */
  private void collect(long lo, long hi, int firstSplice, int pair) {
    if (collected == null) {
      return;
    }
    long mid = Shape.split(lo, hi);
    for (int i = firstSplice; i < splices.length && splices[i] < hi; i++) {
      if (splices[i] >= mid) {
        Hashes.copy(stack, Hasher.child(pair, 0), collected[i], Long.bitCount(lo) * HASH);
      }
      if (splices[i] <= mid) {
        Hashes.copy(stack, Hasher.child(pair, 1), collected[i], collectAt[i]);
        collectAt[i] += HASH;
      }
    }
  }
}
