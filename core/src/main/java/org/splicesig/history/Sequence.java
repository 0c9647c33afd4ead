package org.splicesig.history;

import static com.google.common.base.Preconditions.checkArgument;
import static org.splicesig.internal.tree.Hasher.HASH;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.splicesig.MalformedException;
import org.splicesig.internal.tree.Hasher;

/**
 * A growing list of leaf hashes, of which it keeps just enough to give the root of RFC 6962: one
 * <b>peak</b>, the hash of a complete subtree, for each bit that is set in its size. Not
 * thread-safe.
 */
public final class Sequence {
  private final Hasher hasher = new Hasher();

  /** The peaks, largest first, and then spare room. */
  private byte[] peaks;

  private long size;

  /** Makes an empty one. */
  public Sequence() {
    this(0, new byte[0]);
  }

  private Sequence(long size, byte[] peaks) {
    this.size = size;
    this.peaks = peaks;
  }

  /** Reads what {@link #toBytes} wrote. */
  public static Sequence fromBytes(byte[] bytes) throws MalformedException {
    long size = bytes.length < Long.BYTES ? -1 : ByteBuffer.wrap(bytes).getLong();
    if (size < 0 || size > Seal.MAX_SIZE || bytes.length != Long.BYTES + peakBytes(size)) {
      throw new MalformedException("a sequence is its size, and a hash for each bit of that");
    }
    return new Sequence(size, Arrays.copyOfRange(bytes, Long.BYTES, bytes.length));
  }

  /**
   * Returns the size in 8 bytes, big-endian, and then the peaks: at most 648 bytes below a million
   * leaves. This form will not change, so store it.
   */
  public byte[] toBytes() {
    int length = peakBytes(size);
    return ByteBuffer.allocate(Long.BYTES + length).putLong(size).put(peaks, 0, length).array();
  }

  /** Returns a sequence that goes on from here by itself. */
  public Sequence copy() {
    return new Sequence(size, peaks.clone());
  }

  /** Adds a leaf's hash, for one node hash on average. */
  public void append(byte[] leafHash) {
    requireHash(leafHash);
    int at = peakBytes(size);
    if (at == peaks.length) {
      peaks = Arrays.copyOf(peaks, at + HASH);
    }
    System.arraycopy(leafHash, 0, peaks, at, HASH);
    // As in adding 1 to a binary number, each carry joins two peaks of one height.
    for (long carry = size++; (carry & 1) == 1; carry >>= 1) {
      at -= HASH;
      hasher.node(peaks, at, peaks, at + HASH, peaks, at);
    }
  }

  /** Returns the number of leaves. */
  public long size() {
    return size;
  }

  /** Returns the root, for a hash for each peak. */
  public byte[] root() {
    if (size == 0) {
      return hasher.digest(new byte[0]);
    }
    int at = peakBytes(size) - HASH;
    byte[] root = Arrays.copyOfRange(peaks, at, at + HASH);
    for (at -= HASH; at >= 0; at -= HASH) {
      hasher.node(peaks, at, root, 0, root, 0);
    }
    return root;
  }

  private static int peakBytes(long size) {
    return Long.bitCount(size) * HASH;
  }

  static void requireHash(byte[] hash) {
    checkArgument(hash.length == HASH, "a hash has 32 bytes, not %s", hash.length);
  }
}
