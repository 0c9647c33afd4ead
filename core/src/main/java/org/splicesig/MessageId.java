package org.splicesig;

import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import org.splicesig.internal.format.Origins;
import org.splicesig.internal.tree.Hasher;

/**
 * A signed message's identity: its origin and the hash of its leaf. One message has many valid
 * signatures and they all give this id, while the same bytes signed twice have two.
 *
 * <p>Look for duplicates among valid messages only, or a forged copy will hide the real one. {@link
 * Verdict.Valid#ids} gives just those.
 */
public final class MessageId implements Comparable<MessageId> {
  private static final int DIGITS = 2 * Hasher.HASH;

  private final String origin;
  private final byte[] leafHash;

  private MessageId(String origin, byte[] leafHash) {
    this.origin = origin;
    this.leafHash = leafHash;
  }

  /**
   * Joins an origin and a leaf's hash.
   *
   * @throws IllegalArgumentException unless the origin is well-formed and the hash has 32 bytes
   */
  public static MessageId of(String origin, byte[] leafHash) {
    if (leafHash.length != Hasher.HASH) {
      throw new IllegalArgumentException("a leaf's hash has 32 bytes, not " + leafHash.length);
    }
    return new MessageId(Origins.require(origin), leafHash.clone());
  }

  /**
   * Reads what {@link #toString} writes, in either letter case.
   *
   * @throws IllegalArgumentException if {@code text} is anything else
   */
  public static MessageId parse(String text) {
    int slash = text.length() - DIGITS - 1;
    if (slash < 0 || text.charAt(slash) != '/') {
      throw new IllegalArgumentException("a message's id is an origin, a slash and 64 hex digits");
    }
    return of(text.substring(0, slash), HexFormat.of().parseHex(text, slash + 1, text.length()));
  }

  /** Returns the origin, in lower case. */
  public String origin() {
    return origin;
  }

  /** Returns the 32 bytes of the leaf's hash. */
  public byte[] leafHash() {
    return leafHash.clone();
  }

  /** Orders ids as their {@linkplain #toString texts} are ordered. */
  @Override
  public int compareTo(MessageId other) {
    return origin.equals(other.origin)
        ? Arrays.compareUnsigned(leafHash, other.leafHash)
        : (origin + '/').compareTo(other.origin + '/');
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof MessageId that
        && Arrays.equals(leafHash, that.leafHash)
        && origin.equals(that.origin);
  }

  @Override
  public int hashCode() {
    return 31 * origin.hashCode() + Arrays.hashCode(leafHash);
  }

  /** Returns the origin, a slash and 64 hex digits. This form will not change, so store it. */
  @Override
  public String toString() {
    return origin + '/' + HexFormat.of().formatHex(leafHash);
  }
}
