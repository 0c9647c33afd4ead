package org.splicesig.gateway;

/** What became of one message that a gateway was asked to forward. Immutable. */
public final class Forwarding {
  private final String verdict;
  private final String reason;

  Forwarding(String verdict, String reason) {
    this.verdict = verdict;
    this.reason = reason;
  }

  /**
   * Returns whether it was valid, and so is on disk in the outbox for each peer. That is no word on
   * what the peer makes of it.
   */
  public boolean isQueued() {
    return verdict.equals("valid");
  }

  /** Returns the {@link org.splicesig.Verdict#name}, such as {@code valid} or {@code revoked}. */
  public String verdict() {
    return verdict;
  }

  /**
   * Returns one line that says why it was not queued; empty if the gateway gave none. Its wording
   * may change.
   */
  public String reason() {
    return reason;
  }

  @Override
  public String toString() {
    return reason.isEmpty() ? verdict : verdict + ": " + reason;
  }
}
