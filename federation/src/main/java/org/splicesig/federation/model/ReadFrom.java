package org.splicesig.federation.model;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

/** Where a reader starts. */
public sealed interface ReadFrom {
  /** Starts at the oldest that is kept. */
  static ReadFrom oldest() {
    return new Oldest();
  }

  /** Starts after a cursor that the same conversation, or the same list, has given. */
  static ReadFrom after(Cursor cursor) {
    return new After(requireNonNull(cursor));
  }

  /** Starts with the newest {@code count}, still oldest first; with 0, at whatever comes next. */
  static ReadFrom last(int count) {
    checkArgument(count >= 0, "the count must not be negative");
    return new Last(count);
  }

  /** See {@link #oldest}. */
  record Oldest() implements ReadFrom {}

  /** See {@link #after}. */
  record After(Cursor cursor) implements ReadFrom {}

  /** See {@link #last}. */
  record Last(int count) implements ReadFrom {}
}
