package org.splicesig.internal.tree;

import static org.splicesig.internal.tree.Hasher.HASH;

/**
 * The node hash, remembering the last two results at each depth. It compares both children in full,
 * so it is the same function whatever it has seen. Two are enough for a stream of spliced proofs,
 * where each recomputes the right edge of the one before.
 */
final class NodeMemo {
  private static final int SLOT = 3 * HASH;

  private final Hasher hasher;

  /** Left child, right child and parent, for two slots a depth. */
  private final byte[] slots;

  /** How many results each depth has taken, of which the lowest bit picks the next slot. */
  private final long[] taken;

  NodeMemo(Hasher hasher, int depths) {
    this.hasher = hasher;
    slots = new byte[2 * depths * SLOT];
    taken = new long[depths];
  }

  void node(int depth, byte[] left, int leftAt, byte[] right, int rightAt, byte[] out, int outAt) {
    for (int way = 0; way < Math.min(2, taken[depth]); way++) {
      int at = (2 * depth + way) * SLOT;
      if (Hashes.equal(right, rightAt, slots, at + HASH) && Hashes.equal(left, leftAt, slots, at)) {
        Hashes.copy(slots, at + 2 * HASH, out, outAt);
        return;
      }
    }
    int at = (2 * depth + (int) (taken[depth]++ & 1)) * SLOT;
    Hashes.copy(left, leftAt, slots, at);
    Hashes.copy(right, rightAt, slots, at + HASH);
    hasher.node(left, leftAt, right, rightAt, out, outAt);
    Hashes.copy(out, outAt, slots, at + 2 * HASH);
  }
}
