package org.splicesig.internal.verify;

import org.jspecify.annotations.Nullable;

/** What waits in line to be forced: one entry, or a backlog, which gives one entry a turn. */
abstract sealed class Turn permits Entry, Backlog {
  boolean inLine;

  /** Returns the entry to settle on this turn, or null if there is none for now. */
  abstract @Nullable Entry due();
}
