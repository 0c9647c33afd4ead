package org.splicesig;

import static java.util.Objects.requireNonNull;

/**
 * Whoever hands a verifier its messages, such as an authenticated connection. Each is held to a
 * share of the verifier's memory. Never take it from the origin that a message claims, which anyone
 * can forge to use up another's share.
 *
 * @param key any small immutable value with {@code equals} and {@code hashCode}
 */
public record Submitter(Object key) {
  public Submitter {
    requireNonNull(key);
  }

  /** Returns the submitter for {@code key}. */
  public static Submitter of(Object key) {
    return new Submitter(key);
  }
}
