package org.splicesig.schemes.flow.internal;

import java.security.DigestException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/**
 * Hashes a payload into its leaf, and a group of nodes into its parent. A group of one is its own
 * parent. For one thread.
 */
final class NodeHasher {
  /** The length of a hash. */
  static final int HASH = 32;

  /** The length of a salt. */
  static final int SALT = 16;

  private static final int CONTEXT_AT = 1 + SALT + HASH;

  /** A zero, the salt, the payload's digest and the context. One update costs less than four. */
  private final byte[] leaf = new byte[CONTEXT_AT + 255];

  private final MessageDigest sha256;
  private long hashed;

  NodeHasher() {
    try {
      sha256 = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every Java platform has SHA-256", e);
    }
  }

  /** Hashes a leaf as format 1 does. */
  void leaf(byte[] salts, int saltAt, byte[] payload, byte[] context, byte[] out, int outAt) {
    sha256.update(payload);
    finish(leaf, 1 + SALT);
    System.arraycopy(salts, saltAt, leaf, 1, SALT);
    System.arraycopy(context, 0, leaf, CONTEXT_AT, context.length);
    sha256.update(leaf, 0, CONTEXT_AT + context.length);
    finish(out, outAt);
  }

  /** Returns the root of a tree that has no leaves. */
  byte[] emptyRoot() {
    return sha256.digest();
  }

  /** Hashes the group that has {@code length} bytes at {@code at}, into the same array. */
  void group(int degree, byte[] nodes, int at, int length, int parentAt) {
    if (length == HASH) {
      System.arraycopy(nodes, at, nodes, parentAt, HASH);
      return;
    }
    begin(degree);
    sha256.update(nodes, at, length);
    finish(nodes, parentAt);
  }

  /** Hashes {@code path}'s node at {@code level}, with its siblings in the packet, to the next. */
  void step(PathCursor climb, Packet packet, byte[] path, int level) {
    int at = level * HASH;
    if (climb.left() + climb.right() == 0) {
      System.arraycopy(path, at, path, at + HASH, HASH);
      return;
    }
    begin(climb.degree());
    sha256.update(packet.signature(), packet.stubsAt() + climb.leftAt(), climb.left());
    sha256.update(path, at, HASH);
    sha256.update(packet.signature(), packet.stubsAt() + climb.rightAt(), climb.right());
    finish(path, at + HASH);
  }

  /** Returns how many parents were hashed. */
  long hashed() {
    return hashed;
  }

  private void begin(int degree) {
    hashed++;
    sha256.update((byte) (degree == BlockHeader.FORMAT_1 ? 1 : 2));
  }

  private void finish(byte[] out, int at) {
    try {
      sha256.digest(out, at, HASH);
    } catch (DigestException e) {
      throw new AssertionError("SHA-256 has 32 bytes", e);
    }
  }
}
