package org.splicesig.federation.model;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Changes to a conversation's {@link Members}, which are made together or not at all. What is null
 * stays as it is. Start from {@link #NONE}.
 *
 * @param add peers to put on the list. Even with none, this starts a list
 * @param history what those of them are sent that were not yet members
 * @param via a peer with a URL, or the empty string to send to the members again
 */
public record MemberChange(
    @Nullable List<String> add,
    History history,
    List<String> remove,
    @Nullable Boolean relay,
    @Nullable String via) {
  /** Changes nothing. */
  public static final MemberChange NONE =
      new MemberChange(null, History.NONE, List.of(), null, null);

  /**
   * Checks the parts.
   *
   * @throws IllegalArgumentException if an origin is not well-formed, or is both added and removed
   */
  public MemberChange {
    requireNonNull(history);
    add = add == null ? null : Contexts.origins(add);
    remove = Contexts.origins(remove);
    via = via == null || via.isEmpty() ? via : Contexts.origin(via);
    for (String origin : remove) {
      checkArgument(
          add == null || Collections.binarySearch(add, origin) < 0,
          "%s is both added and removed",
          origin);
    }
  }

  /** Returns this change, with these as the peers to add. */
  public MemberChange adding(List<String> origins, History past) {
    return new MemberChange(origins, past, remove, relay, via);
  }

  /** Returns this change, with these as the members to remove. */
  public MemberChange removing(List<String> origins) {
    return new MemberChange(add, history, origins, relay, via);
  }

  /** Returns this change, after which the node is a relay or is not. */
  public MemberChange relaying(boolean isRelay) {
    return new MemberChange(add, history, remove, isRelay, via);
  }

  /** Returns this change, after which the node sends through this relay. */
  public MemberChange sendingVia(String origin) {
    return new MemberChange(add, history, remove, relay, origin);
  }
}
