package org.splicesig;

import org.splicesig.internal.value.Labels;

/**
 * Messages that are wanted together, such as a user's or a conversation's. A group needs no setting
 * up, and takes no memory while it has no pending message and no watch.
 *
 * @param key any immutable value with {@code equals} and {@code hashCode}. Its size counts against
 *     the memory of a {@link WorkQueue}.
 */
public record Group(Object key) {
  /**
   * Checks the key.
   *
   * @throws IllegalArgumentException if it is an array
   */
  public Group {
    Labels.check(key);
  }

  /** Returns the group for {@code key}. */
  public static Group of(Object key) {
    return new Group(key);
  }
}
