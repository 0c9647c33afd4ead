package org.splicesig.gateway;

import java.time.Instant;
import org.splicesig.MessageId;
import org.splicesig.SignedMessage;

/** A message of a conversation, which the gateway signed itself or found valid. Immutable. */
public final class Published {
  private final SignedMessage signed;
  private final MessageId id;
  private final String cursor;
  private final Instant receivedAt;
  private final boolean revoked;

  Published(
      SignedMessage signed, MessageId id, String cursor, Instant receivedAt, boolean revoked) {
    this.signed = signed;
    this.id = id;
    this.cursor = cursor;
    this.receivedAt = receivedAt;
    this.revoked = revoked;
  }

  /**
   * Returns the message with its bytes, its writer's origin, and a signature that stands alone.
   * That may not be the very signature that was sent, so tell messages apart by {@link #id}.
   */
  public SignedMessage signed() {
    return signed;
  }

  /** Returns its origin and its leaf's hash, which the client has worked out for itself. */
  public MessageId id() {
    return id;
  }

  /** Returns its place, for {@link PageRequest#after} and {@link PageRequest#before}. */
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
}
