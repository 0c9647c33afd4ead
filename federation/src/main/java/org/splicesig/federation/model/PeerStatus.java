package org.splicesig.federation.model;

import java.util.Optional;

/**
 * How things stand with one peer. The counts are since the node started.
 *
 * @param outgoing the link that this node dials, which carries its messages to the peer
 * @param incoming the link that the peer dials
 * @param cutOff whether the peer is refused for a while, for sending invalid messages
 * @param gaps links that began with messages lost for good, after a restore
 * @param rejected the peer's messages that this node did not keep
 * @param refused this node's messages that the peer says it did not keep
 * @param backlog nothing while the store cannot be read
 */
public record PeerStatus(
    LinkState outgoing,
    LinkState incoming,
    boolean cutOff,
    long gaps,
    Rejections rejected,
    Rejections refused,
    Optional<Backlog> backlog) {
  /** Whether a link is open, and otherwise why it last ended, if it ever began. */
  public record LinkState(boolean up, String error) {}

  /** A count of messages, and the cause of the last. */
  public record Rejections(long messages, String reason) {}

  /**
   * What waits in the store.
   *
   * @param outboxMessages sent to the peer, and not acknowledged
   * @param inboxMessages received from it, and not published
   * @param setAside those in the inbox that are under an unknown or revoked key
   */
  public record Backlog(
      long outboxMessages, long outboxBytes, long inboxMessages, long inboxBytes, long setAside) {}
}
