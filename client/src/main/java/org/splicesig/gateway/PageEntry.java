package org.splicesig.gateway;

import org.splicesig.MessageId;

/** What a reader of changes finds at one cursor: a message, or what is left of an erased one. */
public sealed interface PageEntry permits Published, Erased {
  /** Returns the message's origin and its leaf's hash. A later entry with this id replaces it. */
  MessageId id();

  /** Returns its place, for {@link PageRequest#after} and {@link PageRequest#before}. */
  String cursor();
}
