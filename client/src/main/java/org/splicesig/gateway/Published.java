package org.splicesig.gateway;

import org.splicesig.SignedMessage;

/** A message of a conversation, which the gateway signed itself or found valid. Immutable. */
public final class Published {
  private final SignedMessage signed;
  private final boolean revoked;

  Published(SignedMessage signed, boolean revoked) {
    this.signed = signed;
    this.revoked = revoked;
  }

  /**
   * Returns the message with its bytes, its writer's origin, and a signature that stands alone.
   * That may not be the very signature that was sent, so tell messages apart by {@link
   * SignedMessage#id}.
   */
  public SignedMessage signed() {
    return signed;
  }

  /** Returns whether its key has since been revoked or dropped. If so, do not act on it. */
  public boolean isRevoked() {
    return revoked;
  }
}
