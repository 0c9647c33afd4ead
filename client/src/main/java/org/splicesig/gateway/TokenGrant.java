package org.splicesig.gateway;

import java.util.List;

/** Whom a client's token writes as, and what it may do. Immutable. */
public final class TokenGrant {
  private final String origin;
  private final List<String> scopes;
  private final String prefix;
  private final List<String> peers;

  TokenGrant(String origin, List<String> scopes, String prefix, List<String> peers) {
    this.origin = origin;
    this.scopes = List.copyOf(scopes);
    this.prefix = prefix;
    this.peers = List.copyOf(peers);
  }

  /** Returns the name that the gateway signs as. */
  public String origin() {
    return origin;
  }

  /** Returns the token's scopes, such as {@code send}. */
  public List<String> scopes() {
    return scopes;
  }

  /** Returns what every context that the token reaches starts with, which may be empty. */
  public String prefix() {
    return prefix;
  }

  /** Returns the origins that can be made members; none without the scope {@code manage}. */
  public List<String> peers() {
    return peers;
  }
}
