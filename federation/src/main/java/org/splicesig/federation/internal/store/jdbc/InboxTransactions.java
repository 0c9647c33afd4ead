package org.splicesig.federation.internal.store.jdbc;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.primitives.ImmutableIntArray;
import com.google.common.primitives.Ints;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.federation.internal.store.Block;
import org.splicesig.federation.internal.store.MemberRules;
import org.splicesig.federation.internal.store.Routing;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.store.StoredRun;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.internal.wire.Note;
import org.splicesig.federation.model.Members;
import org.splicesig.federation.trust.KeyLineage;

/** The two writes that move a peer's messages: into its inbox, and out of it. */
final class InboxTransactions {
  private final Tables tables;
  private final Routing routing;

  InboxTransactions(Tables tables, Routing routing) {
    this.tables = tables;
    this.routing = routing;
  }

  /**
   * Stores what the members and the authors' quota allow.
   *
   * @param evidenceHolds whether the peers and keys are still those by which the evidence was found
   */
  Store.Intake receive(String peer, List<Store.Received> bundles, long quota, boolean evidenceHolds)
      throws SQLException {
    List<Store.Declined> declined = new ArrayList<>();
    int published = 0;
    for (Store.Received received : bundles) {
      Cutter bundle = received.bundle();
      String author = bundle.origin();
      boolean isOwn = author.equals(routing.origin());
      // A peer over its own quota is not read. To stop a relay's link would stop its other members.
      boolean overQuota = !isOwn && !author.equals(peer) && tables.authors.bytes(author) >= quota;
      ImmutableIntArray.Builder kept = ImmutableIntArray.builder();
      Multiset<String> refused = LinkedHashMultiset.create();
      Set<String> conversations = new LinkedHashSet<>();
      boolean isRelayed = false;
      for (int index : tables.erased.notErased(bundle, received.indexes())) {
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
        conversations.add(conversation);
        isRelayed |= members.relay();
      }
      if (isRelayed) {
        tables.changes().toRelay.add(peer);
      }
      int[] taken = kept.build().toArray();
      Cutter evidence = evidenceHolds && !isRelayed ? received.evidence() : null;
      if (taken.length > 0
          && evidence != null
          && isTrusted(evidence)
          && !tables.inbox.hasWaiting(peer, conversations)) {
        published += publish(evidence, taken, conversations);
      } else if (taken.length > 0) {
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
    return new Store.Intake(declined, published);
  }

  private boolean isTrusted(Cutter evidence) {
    return routing.standing(evidence.origin(), evidence.inspection().keyId())
        == KeyLineage.Standing.TRUSTED;
  }

  /** Publishes valid messages that have never been in the inbox, and returns how many are new. */
  private int publish(Cutter evidence, int[] indexes, Set<String> conversations)
      throws SQLException {
    new RunReview(tables, routing).coverNext();
    RunTable.Outlook outlook = tables.runs.lookAhead(List.of(evidence));
    int count =
        tables
            .runs
            .addReceived(evidence, indexes, StoredRun.Form.SIGNED, tables.clock.millis(), outlook)
            .map(RunTable.Added::count)
            .orElse(0);
    for (String conversation : count > 0 ? conversations : Set.<String>of()) {
      tables.conversations.announce(conversation);
    }
    return count;
  }

  /** Stores notes, except the seals that a peer passes on for an origin which is over its quota. */
  void receiveNotes(String peer, List<Note> notes, Frame.Want.Kind answers, long quota)
      throws SQLException {
    try {
      for (Note note : notes) {
        if (note.isErasure()
            || note.origin().equals(peer)
            || tables.authors.bytes(note.origin()) < quota) {
          tables.notes.add(peer, note, answers);
          tables.changes().notes = true;
        }
      }
    } catch (MalformedException e) {
      throw new IllegalArgumentException("a note is stored that was never read", e);
    }
  }

  /**
   * Returns null if a piece counts by its own signature. Under a revoked key, or a retired one
   * where a later key has sealed, it may be a thief's: then this returns those of its messages that
   * such a seal holds.
   */
  private int @Nullable [] heldBySeals(Store.Judged piece, Cutter bundle) throws SQLException {
    String origin = bundle.origin();
    KeyId key = bundle.inspection().keyId();
    boolean isValid = piece.outcome() == Store.Outcome.VALID;
    if (isValid && isTrusted(bundle)) {
      return null;
    }
    Predicate<KeyId> isLater =
        other -> routing.trusts(origin, other) && routing.compareKeys(origin, other, key) > 0;
    List<SequenceTable.Row> later =
        tables.sequences.current(bundle.messages().get(0).context(), origin).stream()
            .filter(row -> isLater.test(row.key()))
            .toList();
    if (isValid && later.isEmpty()) {
      return null;
    }
    var held = new BitSet();
    for (SequenceTable.Row sequence : later) {
      for (int i = 0; i < bundle.messages().size(); i++) {
        Optional<LeafTable.Absence> absence =
            tables.leaves.absence(sequence, bundle.inspection().id(i));
        if (absence.isPresent()
            && isLater.test(
                tables
                    .blocks
                    .seal(sequence, Block.numberOf(absence.get().place()))
                    .orElseThrow()
                    .key())) {
          held.set(i);
        }
      }
    }
    return held.stream().toArray();
  }

  private boolean hasUnpublished(Cutter bundle) throws SQLException {
    for (int i = 0; i < bundle.messages().size(); i++) {
      if (!tables.identities.contains(identity(bundle, i))) {
        return true;
      }
    }
    return false;
  }

  /** Publishes, sets aside or drops each piece, and returns how many messages are published. */
  int settle(String peer, List<Store.Judged> pieces, boolean isNews) throws SQLException {
    new RunReview(tables, routing).coverNext();
    int published = 0;
    Set<String> news = new LinkedHashSet<>();
    List<Long> done = new ArrayList<>();
    Map<Long, Long> waiting = tables.inbox.waitingSince(Lists.transform(pieces, Store.Judged::id));
    RunTable.Outlook outlook =
        tables.runs.lookAhead(
            pieces.stream().map(Store.Judged::evidence).filter(Objects::nonNull).toList());
    for (Store.Judged piece : pieces) {
      Cutter evidence = piece.evidence();
      Long receivedAt = waiting.get(piece.id());
      if (receivedAt == null) {
        continue; // While it was being verified it was purged, or another process settled it.
      }
      int[] held = evidence == null ? null : heldBySeals(piece, evidence);
      Optional<RunTable.Added> runs = Optional.empty();
      if (evidence != null) {
        runs =
            held == null
                ? tables.runs.addReceived(
                    evidence,
                    IntStream.range(0, evidence.messages().size()).toArray(),
                    StoredRun.Form.SIGNED,
                    receivedAt,
                    outlook)
                : tables.runs.addReceived(evidence, held, StoredRun.Form.BARE, receivedAt, outlook);
      }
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
          && held == null
          && evidence.origin().equals(peer)
          && runs.map(RunTable.Added::count).orElse(0) < evidence.messages().size()) {
        relaySignedAgain(evidence);
      }
      Store.Outcome outcome = piece.outcome();
      if (evidence != null && held != null) {
        outcome = hasUnpublished(evidence) ? Store.Outcome.REVOKED : Store.Outcome.VALID;
      }
      switch (outcome) {
        case VALID, REJECTED -> done.add(piece.id());
        case UNKNOWN_KEY -> tables.inbox.setAside(piece.id(), InboxTable.State.UNKNOWN_KEY);
        case REVOKED -> tables.inbox.setAside(piece.id(), InboxTable.State.REVOKED);
      }
    }
    tables.inbox.remove(done, news);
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
    for (int i : tables.erased.notErased(evidence)) {
      long position = tables.identities.find(identity(evidence, i)).orElse(0);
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
