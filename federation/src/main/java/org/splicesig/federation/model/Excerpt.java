package org.splicesig.federation.model;

/**
 * One page of a conversation, oldest first. Each message's signature is cut out as an iterator
 * reaches it, so a page holds a root signature once and not once for each message.
 */
public interface Excerpt extends Iterable<PublishedMessage> {
  /** Returns whether it has no message. */
  boolean isEmpty();

  /** Returns the place after its last message, or where it started if it is empty. */
  Cursor next();
}
