package org.splicesig.gateway;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of a conversation, or of the list of conversations. Immutable.
 *
 * @param <T> a {@link Published} message, a {@link PageEntry}, or a conversation's name
 */
public final class Page<T> {
  private final List<T> items;
  private final String next;
  private final @Nullable String previous;

  Page(List<T> items, String next, @Nullable String previous) {
    this.items = List.copyOf(items);
    this.next = next;
    this.previous = previous;
  }

  /** Returns what it holds, oldest first; nothing if there was no news in time. */
  public List<T> items() {
    return items;
  }

  /**
   * Returns the cursor for {@link PageRequest#after}, even if the page is empty. It is opaque and
   * outlives a restart: store it with the results of the page, and each item is handled once.
   */
  public String next() {
    return next;
  }

  /**
   * Returns the cursor for {@link PageRequest#before}, if there are earlier messages. Only a page
   * that was asked for with that, or with a {@link PageRequest#last} above 0, has one.
   */
  public Optional<String> previous() {
    return Optional.ofNullable(previous);
  }
}
