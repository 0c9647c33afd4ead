package org.splicesig.schemes.flow.internal;

import static org.splicesig.schemes.flow.internal.NodeHasher.HASH;

/**
 * A cursor on the way from a leaf to the root, in a tree of any degree.
 *
 * <p>Each level is cut, from the left, into groups of {@code degree} nodes, and each group has one
 * parent. At degree 2 that is the tree of format 1. Nodes are numbered level by level, leaves
 * first. A leaf's stubs are the other members of the groups that it passes, left to right in the
 * tree: those on its left from the top down, then those on its right from the bottom up.
 *
 * <p>Lengths and offsets are in bytes. Each step is O(1), and making a cursor is O(levels).
 */
final class PathCursor {
  private final int degree;
  private final int stubsLength;

  private int levelStart;
  private int width;
  private int index;
  private int left;
  private int right;
  private int leftAt;
  private int rightAt;

  PathCursor(int degree, int size, int leaf) {
    this.degree = degree;
    int lefts = 0;
    int stubs = 0;
    for (int i = leaf, nodes = size; nodes > 1; i /= degree, nodes = parents(degree, nodes)) {
      lefts += i % degree;
      stubs += Math.min(degree, nodes - (i - i % degree)) - 1;
    }
    stubsLength = stubs * HASH;
    width = size;
    index = leaf;
    leftAt = rightAt = lefts * HASH;
    findGroup();
  }

  /** Returns the width of the level above one of {@code width} nodes. */
  static int parents(int degree, int width) {
    return (width - 1) / degree + 1;
  }

  /** Returns how many nodes all levels have together. */
  static int nodes(int degree, int size) {
    int nodes = 1;
    for (int width = size; width > 1; width = parents(degree, width)) {
      nodes += width;
    }
    return nodes;
  }

  private void findGroup() {
    int before = index % degree;
    left = before * HASH;
    right = Math.min(degree - 1 - before, width - 1 - index) * HASH;
    leftAt -= left;
  }

  boolean atRoot() {
    return width == 1;
  }

  void up() {
    rightAt += right;
    levelStart += width;
    width = parents(degree, width);
    index /= degree;
    findGroup();
  }

  int degree() {
    return degree;
  }

  /** Returns the length of all the leaf's stubs. */
  int stubsLength() {
    return stubsLength;
  }

  /** Returns the number of this node. */
  int node() {
    return levelStart + index;
  }

  /** Returns the length of this node's siblings on the left. */
  int left() {
    return left;
  }

  /** Returns the length of this node's siblings on the right. */
  int right() {
    return right;
  }

  /** Returns where the left siblings are among the stubs. */
  int leftAt() {
    return leftAt;
  }

  /** Returns where the right siblings are among the stubs. */
  int rightAt() {
    return rightAt;
  }
}
