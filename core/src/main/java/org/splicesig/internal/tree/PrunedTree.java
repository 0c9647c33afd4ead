package org.splicesig.internal.tree;

import static org.splicesig.internal.tree.Hasher.HASH;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of a tree that a proof shows, as the nodes that tile it from left to right. It gives
 * those nodes and any above them, which it remembers once hashed. Safe for any thread.
 */
public final class PrunedTree implements Nodes {
  /** Tile {@code i} is {@code [bounds[i], bounds[i + 1])}. */
  private final long[] bounds;

  private final byte[] tiles;
  private int count;

  /**
   * Each node above the tiles splits at a bound of its own, and is kept under that bound. Threads
   * may race to fill a slot: they write the same hash, and a record's field is final, so whoever
   * sees the node sees all of its hash.
   */
  private final @Nullable Node[] above;

  @SuppressWarnings("ArrayRecordComponent") // Never compared or hashed.
  private record Node(byte[] hash) {}

  private PrunedTree(int capacity) {
    bounds = new long[capacity + 1];
    tiles = new byte[capacity * HASH];
    above = new Node[capacity];
  }

  /** Reads a proof that has exactly the stubs that {@code shape} calls for. */
  public static PrunedTree of(Shape shape, byte[] stubs, int stubsAt, byte[] leafHashes) {
    PrunedTree tree = new PrunedTree(shape.countStubs() + shape.leaves().length);
    shape.visit(
        new Shape.Tiles() {
          int stub;
          int leaf;

          @Override
          public void stub(long lo, long hi) {
            tree.add(hi, stubs, stubsAt + HASH * stub++);
          }

          @Override
          public void leaf(long index) {
            tree.add(index + 1, leafHashes, HASH * leaf++);
          }
        });
    return tree;
  }

  private void add(long hi, byte[] hashes, int at) {
    Hashes.copy(hashes, at, tiles, count * HASH);
    bounds[++count] = hi;
  }

  public long size() {
    return bounds[count];
  }

  /**
   * Returns one tree, opened wherever any of these is. By halves, so each tile is copied log n
   * times.
   */
  public static PrunedTree union(List<PrunedTree> same) {
    int half = same.size() / 2;
    return half == 0
        ? same.get(0)
        : union(same.subList(0, half)).graftOnto(union(same.subList(half, same.size())));
  }

  /**
   * Returns {@code newer}, opened also wherever this tree is. {@code newer} must be the same tree,
   * or an extension that is opened along this one's right edge. Then of two tiles that overlap, one
   * holds the other, and the smaller is kept.
   */
  public PrunedTree graftOnto(PrunedTree newer) {
    PrunedTree merged = new PrunedTree(count + newer.count);
    int mine = 0;
    int theirs = 0;
    while (theirs < newer.count) {
      long lo = merged.size();
      boolean takeMine =
          mine < count
              && bounds[mine] == lo
              && (newer.bounds[theirs] < lo || bounds[mine + 1] < newer.bounds[theirs + 1]);
      if (takeMine) {
        merged.add(bounds[mine + 1], tiles, mine * HASH);
      } else {
        merged.add(newer.bounds[theirs + 1], newer.tiles, theirs * HASH);
      }
      if (mine < count && bounds[mine + 1] == merged.size()) {
        mine++;
      }
      if (newer.bounds[theirs + 1] == merged.size()) {
        theirs++;
      }
    }
    return merged;
  }

  @Override
  public void copy(long lo, long hi, byte[] out, int outAt) {
    copy(lo, hi, out, outAt, null);
  }

  /** Makes a hasher at the first node that needs one, and passes it down. */
  private void copy(long lo, long hi, byte[] out, int outAt, @Nullable Hasher made) {
    long mid = Shape.split(lo, hi);
    int slot = hi - lo == 1 ? -1 : Arrays.binarySearch(bounds, 0, count, mid);
    if (slot < 0) {
      // The node is not opened, so it must be a tile.
      Hashes.copy(tiles, tileAt(lo, hi) * HASH, out, outAt);
      return;
    }
    Node node = above[slot];
    if (node == null) {
      Hasher hasher = made != null ? made : new Hasher();
      byte[] children = new byte[2 * HASH];
      copy(lo, mid, children, 0, hasher);
      copy(mid, hi, children, HASH, hasher);
      hasher.node(children, 0, children, HASH, children, 0);
      node = new Node(children);
      above[slot] = node;
    }
    Hashes.copy(node.hash(), 0, out, outAt);
  }

  private int tileAt(long lo, long hi) {
    int tile = Arrays.binarySearch(bounds, 0, count, lo);
    if (tile < 0 || bounds[tile + 1] != hi) {
      throw new IllegalArgumentException("the proof is not opened at leaves " + lo + " to " + hi);
    }
    return tile;
  }
}
