package org.splicesig.gateway;

import java.time.Instant;
import org.splicesig.MessageId;
import org.splicesig.SignedMessage;

/** A message of a conversation, which the gateway signed itself or found valid. Immutable. */
public final class Published implements PageEntry {
  private final SignedMessage signed;
  private final MessageId id;
  private final String cursor;
  private final Instant receivedAt;
  private final boolean revoked;
  private final boolean sealed;

  Published(
      SignedMessage signed,
      MessageId id,
      String cursor,
      Instant receivedAt,
      boolean revoked,
      boolean sealed) {
    this.signed = signed;
    this.id = id;
    this.cursor = cursor;
    this.receivedAt = receivedAt;
    this.revoked = revoked;
    this.sealed = sealed;
  }

  /**
   * Returns the message with its bytes, its writer's origin, and a signature that stands alone.
   * That may not be the very signature that was sent, so tell messages apart by {@link #id}.
   */
  public SignedMessage signed() {
    return signed;
  }

  /** Returns its origin and its leaf's hash, which the client has worked out for itself. */
  @Override
  public MessageId id() {
    return id;
  }

  @Override
  public String cursor() {
    return cursor;
  }

  /** Returns when this gateway got it, by its own clock. That is not signed. */
  public Instant receivedAt() {
    return receivedAt;
  }

  /** Returns whether its key has since been revoked or dropped. If so, do not act on it. */
  public boolean isRevoked() {
    return revoked;
  }

  /** Returns whether, when it was read, a seal under a key that the gateway trusts held it. */
  public boolean isSealed() {
    return sealed;
  }
}
