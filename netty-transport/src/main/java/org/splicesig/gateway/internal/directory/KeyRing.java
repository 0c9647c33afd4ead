package org.splicesig.gateway.internal.directory;

import java.util.List;
import org.splicesig.VerifyingKey;

/** The gateway's keys at one instant, oldest first; the current one is among them. */
public record KeyRing(VerifyingKey current, List<OwnKey> keys) {
  /** Returns {@code current}, {@code retired} or {@code revoked}. */
  public String status(OwnKey key) {
    if (key.revocation() != null) {
      return "revoked";
    }
    return key.publicKey().equals(current) ? "current" : "retired";
  }
}
