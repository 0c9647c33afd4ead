package org.splicesig.federation.model;

import java.util.List;
import java.util.Optional;

/**
 * One page of messages, oldest first. Each message's signature is cut out as an iterator reaches
 * it, so a page holds a root signature once and not once for each message.
 */
public interface Excerpt extends Iterable<PublishedMessage> {
  /** Returns whether it has no message. */
  boolean isEmpty();

  /** Returns where to go on for newer messages. */
  Cursor next();

  /**
   * Returns the cursor before which to ask for older messages. There is none if the page is empty,
   * or was read from the oldest, from the last or backwards and has nothing before it.
   */
  Optional<Cursor> previous();

  /** Returns the same messages in bundles, which is cheaper than a signature for each. */
  Iterable<PublishedBundle> bundles();

  /** Returns the messages and, in a stream with changes, what is left of those that are erased. */
  Iterable<StreamEntry> entries();

  /** Returns only the erased ones among the {@link #entries}, which {@link #bundles} leaves out. */
  List<ErasedMessage> erased();
}
