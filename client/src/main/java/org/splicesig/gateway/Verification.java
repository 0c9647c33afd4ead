package org.splicesig.gateway;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.splicesig.SignedMessage;

/** A gateway's verdict on one message, by the keys that the gateway trusts. Immutable. */
public final class Verification {
  private final String verdict;
  private final String reason;
  private final @Nullable SignedMessage evidence;

  Verification(String verdict, String reason, @Nullable SignedMessage evidence) {
    this.verdict = verdict;
    this.reason = reason;
    this.evidence = evidence;
  }

  /** Returns whether you may act on the message. */
  public boolean isValid() {
    return evidence != null;
  }

  /**
   * Returns the {@link org.splicesig.Verdict#name}, such as {@code valid} or {@code unknown-key}.
   */
  public String verdict() {
    return verdict;
  }

  /**
   * Returns one line that says why the message is not valid; empty if it is. Its wording may
   * change.
   */
  public String reason() {
    return reason;
  }

  /**
   * Returns a valid message with a signature that passes the standalone check. Store and forward
   * this one: the gateway may never have looked at the root signature that the message came with.
   */
  public Optional<SignedMessage> evidence() {
    return Optional.ofNullable(evidence);
  }

  @Override
  public String toString() {
    return reason.isEmpty() ? verdict : verdict + ": " + reason;
  }
}
