package org.splicesig.schemes.flow.internal;

import static org.splicesig.schemes.flow.internal.NodeHasher.HASH;

import java.util.Arrays;
import java.util.BitSet;

/**
 * The nodes of one block that are known to lead to its root. With each node, its siblings and its
 * parent are known too.
 *
 * <p>A <em>path</em> holds a packet's leaf hash and, after it, each ancestor computed so far.
 */
final class KnownTree {
  private final byte[] nodes;
  private final BitSet known;

  KnownTree(int degree, int size, byte[] root) {
    int count = PathCursor.nodes(degree, size);
    nodes = new byte[count * HASH];
    known = new BitSet(count);
    System.arraycopy(root, 0, nodes, nodes.length - HASH, HASH);
    known.set(count - 1);
  }

  /** Returns the memory that the tree of such a block takes. */
  static long bytes(int degree, int size) {
    return PathCursor.nodes(degree, size) * (HASH + 1L);
  }

  boolean hasRoot(byte[] root) {
    return Arrays.equals(nodes, nodes.length - HASH, nodes.length, root, 0, HASH);
  }

  /**
   * Returns whether the packet's leaf and stubs yield this root, and learns them if so. It hashes
   * only up to the first known node, but compares every stub above that: a packet with a damaged
   * stub is one that a receiver without this cache would refuse.
   */
  boolean admit(Packet packet, byte[] path, NodeHasher hasher) {
    PathCursor climb = packet.climb();
    int level = 0;
    for (; !known.get(climb.node()); climb.up()) {
      hasher.step(climb, packet, path, level++);
    }
    if (!matches(climb.node() * HASH, path, level * HASH, HASH)) {
      return false;
    }
    byte[] signature = packet.signature();
    for (; !climb.atRoot(); climb.up()) {
      int at = climb.node() * HASH;
      if (!matches(at - climb.left(), signature, packet.stubsAt() + climb.leftAt(), climb.left())
          || !matches(at + HASH, signature, packet.stubsAt() + climb.rightAt(), climb.right())) {
        return false;
      }
    }
    if (level > 0) {
      learn(packet, path);
    }
    return true;
  }

  /** Takes in the nodes of a packet whose path has been shown to lead to this root. */
  void learn(Packet packet, byte[] path) {
    byte[] signature = packet.signature();
    int pathAt = 0;
    for (PathCursor climb = packet.climb(); !known.get(climb.node()); climb.up(), pathAt += HASH) {
      int at = climb.node() * HASH;
      int groupAt = at - climb.left();
      System.arraycopy(signature, packet.stubsAt() + climb.leftAt(), nodes, groupAt, climb.left());
      System.arraycopy(path, pathAt, nodes, at, HASH);
      System.arraycopy(
          signature, packet.stubsAt() + climb.rightAt(), nodes, at + HASH, climb.right());
      known.set(groupAt / HASH, (at + climb.right()) / HASH + 1);
    }
  }

  private boolean matches(int at, byte[] bytes, int bytesAt, int length) {
    return Arrays.equals(nodes, at, at + length, bytes, bytesAt, bytesAt + length);
  }
}
