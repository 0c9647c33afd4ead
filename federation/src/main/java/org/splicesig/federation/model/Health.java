package org.splicesig.federation.model;

import java.util.Optional;

/**
 * Why a node cannot work, if it cannot. A cause may name files, or quote what a signing command
 * printed, so it is for operators and not for clients.
 *
 * @param key why the key does not sign
 * @param store why nothing new is being stored
 */
public record Health(Optional<String> key, Optional<String> store) {
  /** Returns whether all is well. */
  public boolean isUp() {
    return key.isEmpty() && store.isEmpty();
  }
}
