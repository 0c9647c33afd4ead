package org.splicesig;

import static java.util.Objects.requireNonNull;

/** How a key id stands with an origin. */
public sealed interface KeyStatus {
  /** The key may sign for the origin. */
  record Trusted(VerifyingKey key) implements KeyStatus {
    public Trusted {
      requireNonNull(key);
    }
  }

  /** The key must not be trusted. */
  enum Untrusted implements KeyStatus {
    /** The origin has no such key, as far as is known. */
    UNKNOWN,
    /** Nothing that the key signed is valid, whenever it was signed. */
    REVOKED
  }
}
