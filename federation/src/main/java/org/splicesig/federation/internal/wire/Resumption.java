package org.splicesig.federation.internal.wire;

/**
 * Where a sender goes on.
 *
 * @param after the position after which it sends
 * @param gap whether the receiver lacks frames that the sender no longer has
 */
public record Resumption(long after, boolean gap) {
  /**
   * Decides from the last frame that the receiver stored. If that is not one of the sender's, one
   * side has been restored, and all that is kept goes again: the receiver drops duplicates.
   *
   * @param kept whether the outbox holds {@code named}, tag and all
   * @param dropped the newest frame that the outbox no longer holds
   */
  public static Resumption of(BatchId named, boolean kept, BatchId dropped) {
    if (kept || named.equals(dropped)) {
      return new Resumption(named.position(), /* gap= */ false);
    }
    return new Resumption(
        dropped.position(), dropped.position() > 0 && named.position() <= dropped.position());
  }
}
