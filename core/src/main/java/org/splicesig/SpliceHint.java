package org.splicesig;

import org.splicesig.internal.value.Labels;

/**
 * Means "the same receiver": a peer, a conversation, a partition. For each of a message's hints, a
 * spliced signature leads back to the last batch that held that hint, which that receiver has seen.
 * A hint is not signed or sent, and a poor one costs speed, never safety.
 *
 * @param key any immutable value with {@code equals} and {@code hashCode}. Its size counts against
 *     the memory of a {@link WorkQueue}.
 */
public record SpliceHint(Object key) {
  /**
   * Checks the key.
   *
   * @throws IllegalArgumentException if it is an array
   */
  public SpliceHint {
    Labels.check(key);
  }

  /** Returns the hint for {@code key}. */
  public static SpliceHint of(Object key) {
    return new SpliceHint(key);
  }
}
