package org.splicesig.federation.internal.verify;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.splicesig.federation.internal.store.Selection;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.trust.LiveTrust;
import org.splicesig.federation.internal.trust.PeerActivities;
import org.splicesig.federation.internal.trust.Roster;

/** Moves pieces from the inboxes to the conversations. Safe for any thread. */
public final class InboxPublisher {
  /** What some rounds came to. One that has not worked has found nothing to do. */
  public record Progress(boolean worked, int published, long bytes) {
    static final Progress NONE = new Progress(false, 0, 0);

    /** Nothing was published, but another round may. */
    static final Progress TRY_AGAIN = new Progress(true, 0, 0);

    Progress plus(Progress other) {
      return new Progress(worked || other.worked, published + other.published, bytes + other.bytes);
    }
  }

  private final Store store;
  private final Function<String, PeerRounds> newRounds;
  private final PeerActivities activities;
  private final Followers followers;
  private final Map<String, PeerRounds> rounds = new ConcurrentHashMap<>();
  private final LongAdder published = new LongAdder();

  public InboxPublisher(
      Store store,
      LiveTrust trust,
      LookAheadVerifier verifier,
      PeerActivities activities,
      LongSupplier nanos) {
    followers = new Followers(nanos);
    this.store = store;
    this.activities = activities;
    newRounds =
        peer ->
            new PeerRounds(
                peer,
                store,
                trust,
                verifier,
                activities.of(peer),
                new SetAsideKeys(peer, store, nanos),
                published);
  }

  PeerRounds of(String peer) {
    return rounds.computeIfAbsent(peer, newRounds);
  }

  /** Gives a round of about so many messages to each peer that has some of a selection waiting. */
  public Progress forReader(Selection selection, int messages) {
    Progress all = Progress.NONE;
    for (String peer : store.peersWaitingIn(selection)) {
      if (!activities.of(peer).isCutOff()) {
        Supplier<List<Store.Waiting>> page = () -> store.waitingIn(selection, peer, messages);
        all = all.plus(of(peer).round(/* readerWaits= */ true, page));
      }
    }
    return all;
  }

  public Followers followers() {
    return followers;
  }

  /**
   * Has a link's batches stored by {@code write}, and returns those that it declines. If a reader
   * is following them all, they are verified first, and need not pass through the inbox.
   */
  public List<Store.Declined> receive(
      String peer,
      List<Store.Received> batches,
      Roster roster,
      Function<List<Store.Received>, Store.Intake> write) {
    Set<String> conversations = new HashSet<>();
    batches.forEach(
        batch ->
            batch.bundle().messages().forEach(message -> conversations.add(message.context())));
    Optional<Selection> followed =
        conversations.isEmpty() ? Optional.empty() : followers.ofAll(conversations);
    return followed
        .map(selection -> of(peer).receive(selection, batches, roster, write))
        .orElseGet(() -> write.apply(batches))
        .declined();
  }

  /** Returns how many peers' messages have been published since the start. */
  public long published() {
    return published.sum();
  }
}
