package org.splicesig.federation.model;

/** What a new member is sent of the past. */
public enum History {
  /** Nothing that came before it. */
  NONE,
  /** All that this node holds of the conversation, from every origin, ahead of anything newer. */
  ALL
}
