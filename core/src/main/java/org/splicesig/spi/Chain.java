package org.splicesig.spi;

import org.jspecify.annotations.Nullable;

/**
 * A list in order of arrival whose elements are its links, so that any leaves it in O(1). Adding
 * and removing neither call nor allocate, so no error leaves them half done.
 */
public final class Chain<T extends Chain.Link<T>> {
  /** An element of at most one chain. */
  public abstract static class Link<T extends Link<T>> {
    @Nullable T previous;
    @Nullable T next;

    protected Link() {}

    public final @Nullable T next() {
      return next;
    }
  }

  private @Nullable T first;
  private @Nullable T last;

  public Chain() {}

  public @Nullable T first() {
    return first;
  }

  public @Nullable T last() {
    return last;
  }

  public boolean isEmpty() {
    return first == null;
  }

  public void add(T link) {
    link.previous = last;
    if (last == null) {
      first = link;
    } else {
      last.next = link;
    }
    last = link;
  }

  /** Makes a link that is in this chain its first. */
  public void moveToFront(T link) {
    remove(link);
    link.next = first;
    if (first == null) {
      last = link;
    } else {
      first.previous = link;
    }
    first = link;
  }

  /** Removes a link that is in this chain. */
  public void remove(T link) {
    if (link.previous == null) {
      first = link.next;
    } else {
      link.previous.next = link.next;
    }
    if (link.next == null) {
      last = link.previous;
    } else {
      link.next.previous = link.previous;
    }
    link.previous = null;
    link.next = null;
  }
}
