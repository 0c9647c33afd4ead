package org.splicesig.federation.internal.verify;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.MalformedException;
import org.splicesig.Verdict;
import org.splicesig.federation.internal.store.Piece;
import org.splicesig.federation.internal.store.Selection;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.trust.CutOffPenalty;
import org.splicesig.federation.internal.trust.LiveTrust;
import org.splicesig.federation.internal.trust.PeerActivity;
import org.splicesig.federation.internal.trust.Roster;

/** Runs the rounds of one peer's inbox, in turn. Safe for any thread. */
final class PeerRounds {
  /** A round ends after so many root checks, so that the next caller gets its turn. */
  private static final int ROUND_CHECKS = 64;

  /** The fewest messages that a link takes from a backlog at a time. */
  private static final int LEAST_ROUND = 256;

  private final String peer;
  private final Store store;
  private final LiveTrust trust;
  private final LookAheadVerifier verifier;
  private final PeerActivity activity;
  private final LongAdder published;
  private final ReentrantLock turn = new ReentrantLock(/* fair= */ true);

  @GuardedBy("turn")
  private final SetAsideKeys setAside;

  @GuardedBy("turn")
  private final LookAheadVerifier.Reach reach = new LookAheadVerifier.Reach();

  PeerRounds(
      String peer,
      Store store,
      LiveTrust trust,
      LookAheadVerifier verifier,
      PeerActivity activity,
      SetAsideKeys setAside,
      LongAdder published) {
    this.peer = peer;
    this.store = store;
    this.trust = trust;
    this.verifier = verifier;
    this.activity = activity;
    this.setAside = setAside;
    this.published = published;
  }

  /** Settles the first of the pieces that {@code page} reads, which are the peer's oldest. */
  @SuppressWarnings("ReferenceEquality") // A change makes a new roster.
  InboxPublisher.Progress round(boolean readerWaits, Supplier<List<Store.Waiting>> page) {
    turn.lock();
    try {
      Roster roster = trust.roster();
      // Nothing is published until all that was set aside is back, or it would overtake that.
      if (setAside.release(roster)) {
        return InboxPublisher.Progress.TRY_AGAIN;
      }
      List<Store.Waiting> pieces = page.get();
      if (roster != trust.roster()) {
        return InboxPublisher.Progress.TRY_AGAIN; // Some may be under a key that has just come.
      }
      reach.startRound(readerWaits);
      List<Store.Judged> judged = new ArrayList<>();
      int rejected = 0;
      long bytes = 0;
      for (Store.Waiting piece : pieces) {
        Store.Judged outcome = judge(roster, piece);
        judged.add(outcome);
        bytes += outcome.evidence() == null ? 0 : piece.piece().encoded().size();
        rejected += outcome.outcome() == Store.Outcome.REJECTED ? 1 : 0;
        if (rejected == CutOffPenalty.STRIKES || reach.checks() >= ROUND_CHECKS) {
          break;
        }
      }
      // Pieces were news when they came. But a reader who looked then did not get them, if it is
      // not a reader who verifies them now, or if their peer was cut off.
      boolean isNews = !readerWaits || activity.hasBeenCutOff();
      int count = judged.isEmpty() ? 0 : store.settle(peer, judged, isNews, roster);
      published.add(count);
      return new InboxPublisher.Progress(!judged.isEmpty(), count, bytes);
    } finally {
      turn.unlock();
    }
  }

  /**
   * Stores a link's batches for a reader who follows them. They are verified first, so that the one
   * write can publish them. What is neither valid nor forged goes to the inbox, and is judged
   * there.
   *
   * @param write is given the batches, with evidence as of {@code roster}
   */
  Store.Intake receive(
      Selection followed,
      List<Store.Received> batches,
      Roster roster,
      Function<List<Store.Received>, Store.Intake> write) {
    int messages = batches.stream().mapToInt(batch -> batch.indexes().length).sum();
    turn.lock();
    try {
      // Nothing may overtake a backlog. This takes more from it than it adds, so that it ends.
      Supplier<List<Store.Waiting>> backlog =
          () -> store.waitingIn(followed, peer, Math.max(messages, LEAST_ROUND));
      boolean isBehind = true;
      for (int i = 0; i < 2 && isBehind; i++) {
        isBehind = round(/* readerWaits= */ true, backlog).worked();
      }
      boolean verifies =
          !isBehind
              && roster.isPeer(peer)
              && batches.size() <= ROUND_CHECKS
              && !activity.isCutOff();
      Store.Intake intake = write.apply(verifies ? withEvidence(batches, roster) : batches);
      published.add(intake.published());
      return intake;
    } finally {
      turn.unlock();
    }
  }

  /** Verifies the first batches, for as long as they have one origin, and keys that are known. */
  private List<Store.Received> withEvidence(List<Store.Received> batches, Roster roster) {
    String origin = batches.get(0).bundle().origin();
    List<Bundle> known =
        batches.stream()
            .map(Store.Received::bundle)
            .takeWhile(
                each ->
                    each.origin().equals(origin) && roster.knows(origin, each.inspection().keyId()))
            .map(each -> each.bundle(IntStream.range(0, each.messages().size()).toArray()))
            .toList();
    List<Verdict> verdicts = known.isEmpty() ? List.of() : verifier.verifyAll(known);
    List<Store.Received> all = new ArrayList<>(batches);
    for (int i = 0; i < verdicts.size(); i++) {
      Store.Received batch = batches.get(i);
      Verdict verdict = verdicts.get(i);
      if (verdict instanceof Verdict.Valid valid) {
        all.set(
            i,
            new Store.Received(
                batch.id(),
                batch.bundle(),
                batch.indexes(),
                Cutter.ofWellFormed(valid.evidence())));
      } else if (verdict instanceof Verdict.UnknownKey || verdict instanceof Verdict.Revoked) {
        break;
      } else {
        // Here and not in the inbox, which a forgery that the store declines would never reach.
        activity.strike(batch.indexes().length, verdict.name() + ": " + verdict.reason());
        all.set(i, new Store.Received(batch.id(), batch.bundle(), new int[0]));
      }
    }
    return all;
  }

  /**
   * Brings back some of what was set aside under a key that has become known, or else drops some if
   * it crowds the inbox. Returns whether it did either.
   */
  boolean tidy() {
    turn.lock();
    try {
      Roster roster = trust.roster();
      if (setAside.release(roster)) {
        return true;
      }
      // An origin that has been removed has no link to hold up.
      Optional<Store.Dropped> dropped = roster.peer(peer).flatMap(unused -> store.dropExcess(peer));
      dropped.ifPresent(activity::drop);
      return dropped.isPresent();
    } finally {
      turn.unlock();
    }
  }

  @GuardedBy("turn")
  private Store.Judged judge(Roster roster, Store.Waiting waiting) {
    Piece piece = waiting.piece();
    if (roster.peer(peer).isEmpty()) {
      return new Store.Judged(waiting.id(), Store.Outcome.UNKNOWN_KEY, null);
    }
    Verdict verdict;
    Bundle bundle;
    try {
      bundle = piece.under(waiting.rootSignature());
      // Asked again, as the prefixes may have changed, or the author become a peer, since it came.
      Optional<String> objection = roster.objection(peer, bundle.origin(), piece.conversation());
      if (objection.isPresent()) {
        activity.reject(piece.count(), objection.get());
        return new Store.Judged(waiting.id(), Store.Outcome.REJECTED, null);
      }
      // By the round's roster, not the live keys. Were a key to count from the middle of a round,
      // this piece would be published ahead of one that has just been set aside for want of it.
      if (!roster.knows(bundle.origin(), waiting.key())) {
        return new Store.Judged(waiting.id(), Store.Outcome.UNKNOWN_KEY, null);
      }
      verdict = verifier.verify(bundle, waiting.arrival(), reach);
    } catch (MalformedException e) {
      activity.strike(piece.count(), "malformed: " + e.reason());
      return new Store.Judged(waiting.id(), Store.Outcome.REJECTED, null);
    }
    if (verdict instanceof Verdict.Valid valid) {
      return new Store.Judged(
          waiting.id(), Store.Outcome.VALID, Cutter.ofWellFormed(valid.evidence()));
    } else if (verdict instanceof Verdict.UnknownKey) {
      // The roster knows the key, so it gave no answer or has just been dropped. Left waiting, the
      // piece would hold up all that follows it.
      setAside.retryLater(waiting.key());
      return new Store.Judged(waiting.id(), Store.Outcome.UNKNOWN_KEY, null);
    } else if (verdict instanceof Verdict.Revoked) {
      return new Store.Judged(waiting.id(), Store.Outcome.REVOKED, Cutter.ofWellFormed(bundle));
    }
    activity.strike(piece.count(), verdict.name() + ": " + verdict.reason());
    return new Store.Judged(waiting.id(), Store.Outcome.REJECTED, null);
  }
}
