package org.splicesig.gateway.internal.api;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.splicesig.Outgoing;
import org.splicesig.gateway.internal.directory.Peer;
import org.splicesig.gateway.internal.federation.Roster;
import org.splicesig.gateway.internal.http.Problem;
import org.splicesig.gateway.internal.server.Federation;

/**
 * Keeps a token that may sign, but not send, out of conversations.
 *
 * <p>A signature does not say which route made it, so a peer can forward a signed message into the
 * conversation that its context names. A peer can also begin that conversation after the signing.
 * So a context is refused if this gateway has such a conversation, or shares it with any peer,
 * begun or not. A peer with no URL counts, since it can dial in.
 */
final class ConversationGuard {
  private final Federation federation;

  ConversationGuard(Federation federation) {
    this.federation = federation;
  }

  /** Fails with a 403 if any of the contexts is or may become a conversation. */
  CompletionStage<Void> requireNone(List<Outgoing> messages) {
    Map<String, Integer> firstUses = new LinkedHashMap<>();
    for (int i = 0; i < messages.size(); i++) {
      firstUses.putIfAbsent(messages.get(i).message().context(), i);
    }
    return CompletableFuture.runAsync(
        () -> {
          requireNotShared(firstUses);
          requireNotStored(firstUses);
        },
        federation.readers);
  }

  private void requireNotShared(Map<String, Integer> firstUses) {
    Roster roster = federation.services.host.roster();
    for (Peer peer : roster.peers().peers()) {
      if (!peer.origin().equals(roster.origin())) {
        for (Map.Entry<String, Integer> use : firstUses.entrySet()) {
          if (peer.shares(use.getKey())) {
            throw refusal(
                use.getValue(),
                "can be a conversation with a peer; give the token the scope send, or each peer a --prefix that leaves the context out");
          }
        }
      }
    }
  }

  private void requireNotStored(Map<String, Integer> firstUses) {
    Optional<Integer> index =
        federation.services.database.read(
            tables -> {
              for (Map.Entry<String, Integer> use : firstUses.entrySet()) {
                if (tables.conversations.exists(use.getKey())) {
                  return Optional.of(use.getValue());
                }
              }
              return Optional.empty();
            });
    if (index.isPresent()) {
      throw refusal(index.get(), "is a conversation, which needs the scope send");
    }
  }

  private static Problem refusal(int index, String cause) {
    return new Problem(403, MessagesBody.at(index) + "the context " + cause);
  }
}
