package org.splicesig.internal.tree;

import static org.splicesig.internal.tree.Hasher.HASH;

import java.util.Arrays;

/**
 * An append-only tree that holds every complete node, a level to an array: 64 bytes and one node
 * hash for each leaf. Not thread-safe, but its snapshots are.
 */
public final class GrowingTree {
  private final Hasher hasher;
  private byte[][] levels = new byte[0][];
  private int capacity;
  private int size;

  /** Makes an empty tree with room for {@code expected} leaves; it grows past that by doubling. */
  public GrowingTree(Hasher hasher, int expected) {
    this.hasher = hasher;
    grow(Math.max(expected, 1));
  }

  public int size() {
    return size;
  }

  /** Writes the hash of the leaf that is {@code index} places into those being appended. */
  public interface Leaves {
    void hash(int index, byte[] out, int outAt);
  }

  /**
   * Appends {@code count} leaves, and then hashes the nodes that they complete, a level at a time.
   */
  public void append(int count, Leaves leaves) {
    if (count > capacity - size) {
      grow(Math.max(2 * capacity, size + count));
    }
    for (int i = 0; i < count; i++) {
      leaves.hash(i, levels[0], (size + i) * HASH);
    }
    int from = size;
    size += count;
    for (int level = 1; from >> level < size >> level; level++) {
      byte[] below = levels[level - 1];
      byte[] row = levels[level];
      for (int node = from >> level; node < size >> level; node++) {
        hasher.node(below, 2 * node * HASH, below, (2 * node + 1) * HASH, row, node * HASH);
      }
    }
  }

  private void grow(int leaves) {
    byte[][] grown = new byte[Integer.SIZE - Integer.numberOfLeadingZeros(leaves)][];
    for (int level = 0; level < grown.length; level++) {
      int length = (leaves >> level) * HASH;
      grown[level] =
          level < levels.length ? Arrays.copyOf(levels[level], length) : new byte[length];
    }
    levels = grown;
    capacity = leaves;
  }

  /** Returns the tree as it is now, which must not be empty, for O(log n) hashes. */
  public Snapshot snapshot() {
    return new Snapshot(levels, size, hasher);
  }

  /** The tree at one size. Later appends write only to parts of the arrays that it never reads. */
  public static final class Snapshot implements Nodes {
    private final byte[][] levels;
    private final int size;

    /** The nodes from the root down to the last peak, all but the last incomplete. */
    private final byte[] rightEdge;

    private Snapshot(byte[][] levels, int size, Hasher hasher) {
      this.levels = levels;
      this.size = size;
      int depth = Integer.bitCount(size) - 1;
      rightEdge = new byte[(depth + 1) * HASH];
      for (int hi = size; hi > 0; hi &= hi - 1, depth--) {
        int level = Integer.numberOfTrailingZeros(hi);
        int peakAt = ((hi >> level) - 1) * HASH;
        if (hi == size) {
          Hashes.copy(levels[level], peakAt, rightEdge, depth * HASH);
        } else {
          hasher.node(
              levels[level], peakAt, rightEdge, (depth + 1) * HASH, rightEdge, depth * HASH);
        }
      }
    }

    public int size() {
      return size;
    }

    public byte[] root() {
      return Arrays.copyOf(rightEdge, HASH);
    }

    /** Copies the complete subtree that starts at {@code lo}, a multiple of its width. */
    public Siblings siblings(int lo, int height) {
      return new Siblings(levels, lo, height);
    }

    @Override
    public void copy(long lo, long hi, byte[] out, int outAt) {
      if (Long.bitCount(hi - lo) > 1) {
        Hashes.copy(rightEdge, Long.bitCount(lo) * HASH, out, outAt);
      } else {
        int level = Long.numberOfTrailingZeros(hi - lo);
        Hashes.copy(levels[level], (int) (lo >> level) * HASH, out, outAt);
      }
    }
  }
}
