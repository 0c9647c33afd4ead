package org.splicesig.federation.internal.send;

import com.google.common.collect.Lists;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.splicesig.Outgoing;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.trust.Roster;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.trust.Peer;

/**
 * Keeps what is only to be signed out of conversations.
 *
 * <p>A signature does not say that its message was never sent, so a peer can forward it into the
 * conversation that its context names. A peer can also begin that conversation after the signing.
 * So a context is refused if this node has such a conversation, or shares it with any peer, begun
 * or not. A peer with no URL counts, since it can dial in.
 */
public final class ConversationGuard {
  private ConversationGuard() {}

  /** Throws if any of the contexts is or may become a conversation. It blocks. */
  public static void requireNone(List<Outgoing> messages, Roster roster, Store store) {
    List<String> contexts = Lists.transform(messages, it -> it.message().context());
    Set<String> distinct = new LinkedHashSet<>(contexts);
    for (Peer peer : roster.peers().peers()) {
      for (String context : distinct) {
        if (peer.shares(context) && !peer.origin().equals(roster.origin())) {
          throw refusal(
              contexts.indexOf(context),
              "is within a peer's prefixes, so it can be a conversation");
        }
      }
    }
    Optional<String> stored = store.conversations().firstExisting(distinct);
    if (stored.isPresent()) {
      throw refusal(contexts.indexOf(stored.get()), "is a conversation");
    }
  }

  private static FederationException refusal(int index, String cause) {
    return new FederationException(
        FederationException.Reason.IS_CONVERSATION,
        "messages[" + index + "]: the context " + cause);
  }
}
