package org.splicesig;

import org.splicesig.internal.sign.SignQueueBuilder;

/** A new tree for each batch: one root signature to sign it, and one check to verify it. */
public final class MerkleSigner {
  private MerkleSigner() {}

  /**
   * Returns a builder for a queue that signs as {@code origin}.
   *
   * @throws IllegalArgumentException unless the origin is 1 to 255 of {@code A-Z a-z 0-9 . - _ :}
   */
  public static SignQueue.Builder builder(String origin, SigningKey key) {
    return SignQueueBuilder.merkle(origin, key);
  }
}
