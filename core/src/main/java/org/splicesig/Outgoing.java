package org.splicesig;

import static java.util.Objects.requireNonNull;

import java.util.List;

/** A message to sign, with its splice hints. */
public record Outgoing(Message message, List<SpliceHint> hints) {
  /** The most hints that one message may have. */
  public static final int MAX_HINTS = 4096;

  /**
   * Copies {@code hints}.
   *
   * @throws IllegalArgumentException if there are more than {@link #MAX_HINTS}
   */
  public Outgoing {
    requireNonNull(message);
    if (hints.size() > MAX_HINTS) {
      throw new IllegalArgumentException(
          "a message has " + hints.size() + " splice hints; the limit is " + MAX_HINTS);
    }
    hints = List.copyOf(hints);
  }

  /** Returns {@code message} with {@code hints}. */
  public static Outgoing of(Message message, SpliceHint... hints) {
    return new Outgoing(message, List.of(hints));
  }
}
