package org.splicesig.gateway;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Changes to a {@link MemberList}, which are made together or not at all. What it does not name
 * stays as it is. Immutable: each method returns a new edit, which keeps the rest of this one.
 */
public final class MemberEdit {
  private static final MemberEdit NONE = new MemberEdit(null, false, List.of(), null, null);

  final @Nullable List<String> add;
  final boolean history;
  final List<String> remove;
  final @Nullable Boolean relay;

  /** Empty to have no relay any more. */
  final @Nullable String via;

  private MemberEdit(
      @Nullable List<String> add,
      boolean history,
      List<String> remove,
      @Nullable Boolean relay,
      @Nullable String via) {
    this.add = add;
    this.history = history;
    this.remove = remove;
    this.relay = relay;
    this.via = via;
  }

  /** Returns the edit that changes nothing, from which to start. */
  public static MemberEdit none() {
    return NONE;
  }

  /** Has these as the peers to add. Even with none, this starts a list. */
  public MemberEdit adding(List<String> origins) {
    return new MemberEdit(List.copyOf(origins), history, remove, relay, via);
  }

  /** Has each new member first sent all that the gateway holds of the conversation. */
  public MemberEdit withHistory() {
    return new MemberEdit(add, true, remove, relay, via);
  }

  /** Has these as the members to remove. What they have written stays. */
  public MemberEdit removing(List<String> origins) {
    return new MemberEdit(add, history, List.copyOf(origins), relay, via);
  }

  /** Has the gateway pass each member's messages to the others, or stop doing so. */
  public MemberEdit relaying(boolean isRelay) {
    return new MemberEdit(add, history, remove, isRelay, via);
  }

  /**
   * Has the gateway send its own messages only to this relay.
   *
   * @throws IllegalArgumentException if the origin is empty
   */
  public MemberEdit sendingVia(String origin) {
    if (origin.isEmpty()) {
      throw new IllegalArgumentException("the relay's origin is empty");
    }
    return new MemberEdit(add, history, remove, relay, origin);
  }

  /** Has the gateway send its own messages to the members again. */
  public MemberEdit sendingDirectly() {
    return new MemberEdit(add, history, remove, relay, "");
  }
}
