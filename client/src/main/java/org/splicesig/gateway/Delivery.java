package org.splicesig.gateway;

/**
 * A receipt: what has become of a message at one of the peers that it was sent to.
 *
 * @param reason why it was refused; otherwise empty. Its wording may change
 */
public record Delivery(State state, String reason) {
  /** How far it has got. */
  public enum State {
    /** The peer has not acknowledged it yet. */
    QUEUED,
    /** It is on the peer's disk. That does not say that it has been verified or read. */
    STORED,
    /** The peer did not keep it, or was removed first. It is not sent again. */
    REFUSED
  }
}
