package org.splicesig;

import static java.util.Objects.requireNonNull;

/**
 * Messages that are wanted together, such as a user's or a conversation's. A group needs no setting
 * up, and takes no memory while it has no pending message and no watch.
 *
 * @param key any small immutable value with {@code equals} and {@code hashCode}
 */
public record Group(Object key) {
  public Group {
    requireNonNull(key);
  }

  /** Returns the group for {@code key}. */
  public static Group of(Object key) {
    return new Group(key);
  }
}
