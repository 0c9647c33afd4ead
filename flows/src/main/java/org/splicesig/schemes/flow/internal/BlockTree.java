package org.splicesig.schemes.flow.internal;

import static org.splicesig.schemes.flow.internal.NodeHasher.HASH;

import java.util.Arrays;

/** The signer's whole tree over one block, in one array, numbered as {@link PathCursor} has it. */
final class BlockTree {
  private final int size;
  private final byte[] nodes;

  /** Builds the tree over {@code leaves}, with one hash for each node above them. */
  BlockTree(int degree, byte[] leaves, NodeHasher hasher) {
    size = leaves.length / HASH;
    nodes = Arrays.copyOf(leaves, PathCursor.nodes(degree, size) * HASH);
    int at = 0;
    for (int parentAt = leaves.length; parentAt < nodes.length; ) {
      for (int levelEnd = parentAt; at < levelEnd; parentAt += HASH) {
        int length = Math.min(degree * HASH, levelEnd - at);
        hasher.group(degree, nodes, at, length, parentAt);
        at += length;
      }
    }
  }

  int size() {
    return size;
  }

  byte[] root() {
    return Arrays.copyOfRange(nodes, nodes.length - HASH, nodes.length);
  }

  /** Copies the stubs of the leaf at which {@code climb} stands. */
  void copyStubs(PathCursor climb, byte[] out, int outAt) {
    for (; !climb.atRoot(); climb.up()) {
      int at = climb.node() * HASH;
      System.arraycopy(nodes, at - climb.left(), out, outAt + climb.leftAt(), climb.left());
      System.arraycopy(nodes, at + HASH, out, outAt + climb.rightAt(), climb.right());
    }
  }
}
