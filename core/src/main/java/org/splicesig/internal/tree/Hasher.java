package org.splicesig.internal.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.DigestException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import org.jspecify.annotations.Nullable;

/**
 * The three hashes of format 1, on the platform's SHA-256, which uses the CPU's instructions. Not
 * thread-safe. An output may overlap its inputs.
 */
public final class Hasher {
  /** The length of a hash. */
  public static final int HASH = 32;

  /** The length of a salt. */
  public static final int SALT = 16;

  /** The length of a node's preimage: its prefix, then its children. */
  static final int PAIR = 1 + 2 * HASH;

  private static final int CONTEXT_AT = 1 + SALT + HASH;

  private final MessageDigest sha256;

  // One update with a whole preimage costs less than an update for each part.
  private final byte[] node = pairs(1);
  private final byte[] leaf = new byte[CONTEXT_AT + 255];

  /** The context that is in {@link #leaf}, if it came as text, and where it ends. */
  private @Nullable String context;

  private int contextEnd;

  public Hasher() {
    try {
      sha256 = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every Java platform has SHA-256", e);
    }
  }

  public byte[] digest(byte[] message) {
    return sha256.digest(message);
  }

  /** Hashes a leaf, whose context must be at most 255 bytes of UTF-8. */
  public void leaf(byte[] salts, int saltAt, byte[] digest, String context, byte[] out, int outAt) {
    if (!context.equals(this.context)) {
      byte[] bytes = context.getBytes(UTF_8);
      this.context = null; // So that an error in the middle leaves no stale context.
      System.arraycopy(bytes, 0, leaf, CONTEXT_AT, bytes.length);
      contextEnd = CONTEXT_AT + bytes.length;
      this.context = context;
    }

    Hashes.copySalt(salts, saltAt, leaf, 1);
    Hashes.copy(digest, 0, leaf, 1 + SALT);
    hash(leaf, 0, contextEnd, out, outAt);
  }

  public void node(byte[] left, int leftAt, byte[] right, int rightAt, byte[] out, int outAt) {
    Hashes.copy(left, leftAt, node, child(0, 0));
    Hashes.copy(right, rightAt, node, child(0, 1));
    pair(node, 0, out, outAt);
  }

  /** Returns room for the preimages of {@code count} nodes, each with its prefix in place. */
  static byte[] pairs(int count) {
    byte[] pairs = new byte[count * PAIR];
    for (int at = 0; at < pairs.length; at += PAIR) {
      pairs[at] = 1;
    }
    return pairs;
  }

  /** Returns where the preimage at {@code pair} has its left (0) or right (1) child. */
  static int child(int pair, int side) {
    return pair + 1 + side * HASH;
  }

  /** Hashes a node whose children were put straight into one of {@link #pairs}. */
  void pair(byte[] pairs, int pair, byte[] out, int outAt) {
    hash(pairs, pair, PAIR, out, outAt);
  }

  private void hash(byte[] preimage, int at, int length, byte[] out, int outAt) {
    sha256.update(preimage, at, length);
    try {
      sha256.digest(out, outAt, HASH);
    } catch (DigestException e) {
      throw new AssertionError("SHA-256 has 32 bytes", e);
    }
  }
}
