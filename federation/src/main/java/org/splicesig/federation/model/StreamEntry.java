package org.splicesig.federation.model;

import org.splicesig.MessageId;

/** What a reader of changes finds at one cursor. */
public sealed interface StreamEntry permits PublishedMessage, ErasedMessage {
  /** Returns the message's origin and leaf hash. */
  MessageId id();

  /** Returns the place just after it. */
  Cursor cursor();
}
