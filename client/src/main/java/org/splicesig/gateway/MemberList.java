package org.splicesig.gateway;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One gateway's own rule for a conversation. Gateways do not negotiate it. Immutable. */
public final class MemberList {
  private final List<String> origins;
  private final boolean listed;
  private final boolean relay;
  private final @Nullable String via;

  MemberList(List<String> origins, boolean listed, boolean relay, @Nullable String via) {
    this.origins = List.copyOf(origins);
    this.listed = listed;
    this.relay = relay;
    this.via = via;
  }

  /** Returns the members, sorted, without the gateway itself. */
  public List<String> origins() {
    return origins;
  }

  /** Returns whether there is a list. Without one, any peer may write and be written to. */
  public boolean isListed() {
    return listed;
  }

  /** Returns whether the gateway passes each member's messages to the others. */
  public boolean isRelay() {
    return relay;
  }

  /** Returns the relay to which the gateway sends its own messages, in place of the members. */
  public Optional<String> via() {
    return Optional.ofNullable(via);
  }
}
