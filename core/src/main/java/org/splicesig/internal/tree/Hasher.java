package org.splicesig.internal.tree;

import java.security.DigestException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/**
 * The three hashes of format 1, on the platform's SHA-256, which uses the CPU's instructions. Not
 * thread-safe. An output may overlap its inputs.
 */
public final class Hasher {
  /** The length of a hash. */
  public static final int HASH = 32;

  /** The length of a salt. */
  public static final int SALT = 16;

  private static final ThreadLocal<Hasher> LOCAL = ThreadLocal.withInitial(Hasher::new);

  private final MessageDigest sha256;

  // One update with a whole preimage costs less than an update for each part.
  private final byte[] preimage = new byte[1 + SALT + HASH + 255];

  public Hasher() {
    try {
      sha256 = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every Java platform has SHA-256", e);
    }
  }

  /** Returns this thread's hasher. */
  public static Hasher local() {
    return LOCAL.get();
  }

  public byte[] digest(byte[] message) {
    return sha256.digest(message);
  }

  /** Hashes a leaf, whose context must have at most 255 bytes. */
  public void leaf(byte[] salts, int saltAt, byte[] digest, byte[] context, byte[] out, int outAt) {
    preimage[0] = 0;
    System.arraycopy(salts, saltAt, preimage, 1, SALT);
    Hashes.copy(digest, 0, preimage, 1 + SALT);
    System.arraycopy(context, 0, preimage, 1 + SALT + HASH, context.length);
    finish(1 + SALT + HASH + context.length, out, outAt);
  }

  public void node(byte[] left, int leftAt, byte[] right, int rightAt, byte[] out, int outAt) {
    preimage[0] = 1;
    Hashes.copy(left, leftAt, preimage, 1);
    Hashes.copy(right, rightAt, preimage, 1 + HASH);
    finish(1 + 2 * HASH, out, outAt);
  }

  private void finish(int length, byte[] out, int outAt) {
    sha256.update(preimage, 0, length);
    try {
      sha256.digest(out, outAt, HASH);
    } catch (DigestException e) {
      throw new AssertionError("SHA-256 has 32 bytes", e);
    }
  }
}
