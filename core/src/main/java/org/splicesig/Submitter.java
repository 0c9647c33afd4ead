package org.splicesig;

import org.splicesig.internal.value.Labels;

/**
 * Whoever hands a verifier its messages, such as an authenticated connection. Each is held to a
 * share of the verifier's memory. Never take it from the origin that a message claims, which anyone
 * can forge to use up another's share.
 *
 * @param key any immutable value with {@code equals} and {@code hashCode}. Its size counts against
 *     the memory of a {@link WorkQueue}.
 */
public record Submitter(Object key) {
  /**
   * Checks the key.
   *
   * @throws IllegalArgumentException if it is an array
   */
  public Submitter {
    Labels.check(key);
  }

  /** Returns the submitter for {@code key}. */
  public static Submitter of(Object key) {
    return new Submitter(key);
  }
}
