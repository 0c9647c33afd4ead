package org.splicesig.federation.internal.store.jdbc;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multiset;
import com.google.common.primitives.ImmutableIntArray;
import com.google.common.primitives.Ints;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.federation.internal.store.MemberRules;
import org.splicesig.federation.internal.store.Routing;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.model.Members;

/** The two writes that move a peer's messages: into its inbox, and out of it. */
final class InboxTransactions {
  private final Tables tables;
  private final Routing routing;

  InboxTransactions(Tables tables, Routing routing) {
    this.tables = tables;
    this.routing = routing;
  }

  /** Stores what the members and the authors' quota allow, and returns the rest. */
  List<Store.Declined> receive(String peer, List<Store.Received> bundles, long quota)
      throws SQLException {
    List<Store.Declined> declined = new ArrayList<>();
    for (Store.Received received : bundles) {
      Cutter bundle = received.bundle();
      String author = bundle.origin();
      boolean isOwn = author.equals(routing.origin());
      // A peer over its own quota is not read. To stop a relay's link would stop its other members.
      boolean overQuota = !isOwn && !author.equals(peer) && tables.authors.bytes(author) >= quota;
      ImmutableIntArray.Builder kept = ImmutableIntArray.builder();
      Multiset<String> refused = LinkedHashMultiset.create();
      for (int index : received.indexes()) {
        String conversation = bundle.messages().get(index).context();
        Members members = tables.members.cached(conversation);
        if (overQuota || !(isOwn || members.admits(author))) {
          // One that is here already has come again for want of its acknowledgement.
          if (!tables.identities.contains(identity(bundle, index))) {
            refused.add(conversation);
          }
          continue;
        }
        kept.add(index);
        if (members.relay()) {
          tables.changes().toRelay.add(peer);
        }
      }
      int[] taken = kept.build().toArray();
      if (taken.length > 0) {
        tables.inbox.add(peer, bundle, taken);
      }
      if (!refused.isEmpty()) {
        String reason =
            overQuota
                ? "the messages of " + author + " have reached their quota"
                : author + " is not a member of the conversation";
        declined.add(
            new Store.Declined(
                new Frame.Refusal(received.id(), reason, List.copyOf(refused.elementSet())),
                refused.size()));
      }
    }
    return declined;
  }

  /** Publishes, sets aside or drops each piece, and returns how many messages are published. */
  int settle(String peer, List<Store.Judged> pieces, boolean isNews) throws SQLException {
    int published = 0;
    Set<String> news = new LinkedHashSet<>();
    for (Store.Judged piece : pieces) {
      Cutter evidence = piece.evidence();
      OptionalLong receivedAt = tables.inbox.receivedAt(piece.id());
      if (receivedAt.isEmpty()) {
        continue; // It has been purged while it was being verified.
      }
      Optional<RunTable.Added> runs =
          evidence == null
              ? Optional.empty()
              : tables.runs.addReceived(evidence, receivedAt.getAsLong());
      if (evidence != null && runs.isPresent()) {
        String conversation = evidence.messages().get(0).context();
        published += runs.get().count();
        news.add(conversation);
        // Only what is new here goes on, so a loop of relays delivers nothing twice.
        MemberRules rules = tables.rules(conversation, routing);
        if (rules.members().relay()) {
          tables.dispatches.addRelayed(
              rules.onward(), runs.get(), evidence.origin(), evidence.inspection().keyId(), peer);
        }
      }
      if (evidence != null
          && evidence.origin().equals(peer)
          && runs.map(RunTable.Added::count).orElse(0) < evidence.messages().size()) {
        relaySignedAgain(evidence);
      }
      switch (piece.outcome()) {
        case VALID, REJECTED -> tables.inbox.remove(piece.id());
        case UNKNOWN_KEY -> tables.inbox.setAside(piece.id(), InboxTable.State.UNKNOWN_KEY);
        case REVOKED -> tables.inbox.setAside(piece.id(), InboxTable.State.REVOKED);
      }
    }
    for (String conversation : isNews ? news : Set.<String>of()) {
      tables.conversations.announce(conversation);
    }
    return published;
  }

  /**
   * Passes on the duplicates that their author has signed with another key, since the members take
   * nothing under one that it has revoked. They come from the author alone, so none goes in a loop.
   */
  private void relaySignedAgain(Cutter evidence) throws SQLException {
    MemberRules rules = tables.rules(evidence.messages().get(0).context(), routing);
    if (!rules.members().relay()) {
      return;
    }
    ListMultimap<Long, Integer> byDispatch = LinkedListMultimap.create();
    for (int i = 0; i < evidence.messages().size(); i++) {
      long position = tables.identities.cachedPosition(identity(evidence, i));
      long earlier = tables.dispatches.relayedUnderAnother(position, evidence.inspection().keyId());
      if (earlier > 0) {
        byDispatch.put(earlier, i);
      }
    }
    for (long earlier : byDispatch.keySet()) {
      Bundle copy = evidence.withoutSplices().bundle(Ints.toArray(byDispatch.get(earlier)));
      tables.authors.charge(
          copy.origin(), tables.dispatches.addRelayedAgain(rules.onward(), earlier, copy));
    }
  }

  private static IdentityTable.Identity identity(Cutter bundle, int index) {
    return IdentityTable.Identity.of(bundle.inspection().id(index));
  }
}
