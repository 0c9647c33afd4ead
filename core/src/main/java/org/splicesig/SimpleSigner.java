package org.splicesig;

import org.splicesig.internal.sign.SignQueueBuilder;

/** One root signature for each message: the smallest signatures, at the key's own speed. */
public final class SimpleSigner {
  private SimpleSigner() {}

  /**
   * Returns a builder for a queue that signs as {@code origin}.
   *
   * @throws IllegalArgumentException unless the origin is 1 to 255 of {@code A-Z a-z 0-9 . - _ :}
   */
  public static SignQueue.Builder builder(String origin, SigningKey key) {
    return SignQueueBuilder.simple(origin, key);
  }
}
