package org.splicesig.federation.internal.store;

/** What is known of the peers, as far as it decides where a message goes. */
public interface Routing extends KeyOrder {
  /** Returns this node's origin. */
  String origin();

  /** Returns false once a peer or a key has changed since. */
  boolean isCurrent();

  /**
   * Returns what is known by now. A write asks this once it has the turn, since it may then have
   * heard of a change that another process has already acted on.
   */
  default Routing latest() {
    return this;
  }

  boolean isPeer(String origin);

  /** Returns whether it is a peer that may have the conversation. */
  boolean shares(String origin, String conversation);

  /** Returns whether it is a peer that this node dials. */
  boolean hasUrl(String origin);
}
