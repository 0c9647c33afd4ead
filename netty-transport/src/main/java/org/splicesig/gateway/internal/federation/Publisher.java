package org.splicesig.gateway.internal.federation;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.Fork;
import org.splicesig.MalformedException;
import org.splicesig.Verdict;
import org.splicesig.VerifyStats;
import org.splicesig.gateway.internal.protocol.Conduct;
import org.splicesig.gateway.internal.store.Database;
import org.splicesig.gateway.internal.store.Inbox;
import org.splicesig.gateway.internal.store.Piece;

/**
 * Moves pieces from the inboxes to the conversations, a round at a time. A round takes one peer's
 * oldest pieces, verifies them, and publishes them in one transaction, so a crash leaves each piece
 * either waiting or published. Callers take turns by the round. Safe for any thread.
 */
public final class Publisher {
  private static final int ROUND_CHECKS = 64;

  /** How often in a row a piece is examined while its key gives no answer. */
  private static final int TRIES = 3;

  /** What a round came to; one that has not worked has found nothing to do. */
  record Round(boolean worked, int published, long bytes) {
    static final Round NONE = new Round(false, 0, 0);

    Round plus(Round other) {
      return new Round(worked || other.worked, published + other.published, bytes + other.bytes);
    }
  }

  private record Judged(long id, @Nullable Cutter evidence, Inbox.@Nullable State aside) {}

  private final Services services;
  private final ReentrantLock turn = new ReentrantLock(true);
  private final Examiner examiner;
  private final Releases releases;
  private final LongAdder published = new LongAdder();

  /**
   * Its own keys, which change only between rounds. Were a key to become known within one, a piece
   * would be published ahead of an earlier one that had just been set aside for that key.
   */
  private final Trust trust = new Trust();

  private volatile @Nullable Roster followed;

  public Publisher(Services services, Consumer<Fork> onFork) {
    this.services = services;
    releases = new Releases(services);
    examiner = new Examiner(services.database, trust.keys(), onFork);
  }

  /** Takes in changed keys, and notes what may have been set aside for want of one. */
  @SuppressWarnings("ReferenceEquality") // A change makes a new roster.
  Roster follow() {
    Roster roster = services.host.roster();
    if (roster == followed) {
      return roster;
    }
    turn.lock();
    try {
      roster = services.host.roster();
      releases.note(followed, roster);
      trust.follow(roster);
      followed = roster;
      return roster;
    } finally {
      turn.unlock();
    }
  }

  /** Returns whether a peer's next round will only bring back pieces that were set aside. */
  boolean isReleasing(String peer) {
    return releases.isDue(peer);
  }

  /**
   * Keeps what is set aside for want of a key to half of a peer's inbox, so that the rest always
   * has room. Returns whether it dropped any. It takes a turn, so that no key becomes known
   * meanwhile.
   */
  boolean dropExcess(String peer) {
    long limit = services.settings.inboxBytes() / 2;
    if (!services.database.read(tables -> tables.inbox.hasExcess(peer, limit))) {
      return false;
    }
    turn.lock();
    try {
      // An origin that has been removed has no link to hold up.
      if (follow().peer(peer).isEmpty() || releases.isDue(peer)) {
        return false;
      }
      List<Inbox.Dropped> dropped = new ArrayList<>();
      services.database.change(tables -> tables.inbox.dropExcess(peer, limit, dropped::add));
      dropped.forEach(services.state(peer)::drop);
      return !dropped.isEmpty();
    } finally {
      turn.unlock();
    }
  }

  /** Settles the first of the pieces that {@code page} reads, which are a peer's oldest. */
  @SuppressWarnings("ReferenceEquality") // A change makes a new roster.
  Round round(String peer, boolean readerWaits, Database.Work<List<Inbox.Waiting>> page) {
    turn.lock();
    try {
      Roster roster = follow();
      // Nothing of the peer's is published until all are back, or it would overtake them.
      if (releases.step(peer)) {
        return new Round(true, 0, 0);
      }
      List<Inbox.Waiting> pieces = services.database.read(page);
      if (roster != services.host.roster()) {
        return new Round(true, 0, 0); // Some may have come after a key that is not yet followed.
      }
      examiner.startRound();
      List<Judged> judged = new ArrayList<>();
      int failures = 0;
      long bytes = 0;
      for (Inbox.Waiting piece : pieces) {
        Judged outcome = judge(roster, peer, piece, readerWaits);
        judged.add(outcome);
        bytes += outcome.evidence == null ? 0 : piece.piece().encoded().size();
        failures += outcome.evidence == null && outcome.aside == null ? 1 : 0;
        // Others are waiting for their turn.
        if (failures == Conduct.STRIKES || examiner.checksInRound() >= ROUND_CHECKS) {
          break;
        }
      }
      // Arrivals were news when they came, but a reader that looked then may have passed these by.
      boolean announce = !readerWaits || services.state(peer).hasBeenCutOff();
      int count = judged.isEmpty() ? 0 : publish(judged, announce);
      published.add(count);
      return new Round(!judged.isEmpty(), count, bytes);
    } finally {
      turn.unlock();
    }
  }

  private Judged judge(Roster roster, String peer, Inbox.Waiting waiting, boolean readerWaits) {
    Piece piece = waiting.piece();
    PeerState state = services.state(peer);
    if (roster.peer(peer).isEmpty()) {
      return new Judged(waiting.id(), null, Inbox.State.UNKNOWN_KEY);
    }
    Verdict verdict;
    try {
      Bundle bundle = piece.under(waiting.rootSignature());
      // Asked again, as the prefixes may have changed, or the author become a peer, since it came.
      Optional<String> objection = roster.objection(peer, bundle.origin(), piece.conversation());
      if (objection.isPresent()) {
        state.reject(piece.count(), objection.get());
        return new Judged(waiting.id(), null, null);
      }
      verdict = examiner.examine(peer, waiting, bundle, readerWaits);
      for (int tries = 1; tries < TRIES && isUndecided(verdict); tries++) {
        verdict = examiner.examine(peer, waiting, bundle, readerWaits);
      }
    } catch (MalformedException e) {
      verdict = new Verdict.Malformed(e.reason());
    }
    if (verdict instanceof Verdict.Valid valid) {
      return new Judged(waiting.id(), Cutter.ofWellFormed(valid.evidence()), null);
    } else if (verdict instanceof Verdict.UnknownKey unknown) {
      if (unknown.undecided()) {
        // Its key is trusted, so no change of keys will bring it back. Left waiting, it would hold
        // up all that follows it.
        releases.retryLater(peer, unknown.keyId());
      }
      return new Judged(waiting.id(), null, Inbox.State.UNKNOWN_KEY);
    } else if (verdict instanceof Verdict.Revoked) {
      return new Judged(waiting.id(), null, Inbox.State.REVOKED);
    }
    state.strike(piece.count(), verdict.name() + ": " + verdict.reason());
    return new Judged(waiting.id(), null, null);
  }

  private static boolean isUndecided(Verdict verdict) {
    return verdict instanceof Verdict.UnknownKey unknown && unknown.undecided();
  }

  private int publish(List<Judged> judged, boolean announce) {
    Set<String> news = new LinkedHashSet<>();
    try {
      return services.database.write(
          tables -> {
            int count = 0;
            for (Judged piece : judged) {
              int fresh = piece.evidence == null ? 0 : tables.conversations.publish(piece.evidence);
              if (fresh > 0 && announce) {
                news.add(requireNonNull(piece.evidence).messages().get(0).context());
              }
              count += fresh;
              if (piece.aside == null) {
                tables.inbox.remove(piece.id);
              } else {
                tables.inbox.setAside(piece.id, piece.aside);
              }
            }
            for (String conversation : news) {
              tables.conversations.announce(conversation);
            }
            return count;
          });
    } finally {
      services.bell.ring(news);
    }
  }

  /** Returns how many peers' messages have been published since the start. */
  public long published() {
    return published.sum();
  }

  public VerifyStats stats() {
    return examiner.stats();
  }
}
