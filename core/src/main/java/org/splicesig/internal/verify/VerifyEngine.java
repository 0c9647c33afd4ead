package org.splicesig.internal.verify;

import static java.util.Objects.requireNonNull;
import static org.splicesig.internal.run.AbstractQueue.NEVER;

import java.io.Reader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.splicesig.Group;
import org.splicesig.KeyStatus;
import org.splicesig.Submitter;
import org.splicesig.TrustedKeys;
import org.splicesig.Verdict;
import org.splicesig.internal.format.Limits;
import org.splicesig.internal.format.TreeName;
import org.splicesig.spi.Settler;

/**
 * Holds the pending entries within their bounds, and says which to settle next: forced ones in
 * turn, then the oldest once it has been idle long enough. Called by one thread at a time.
 */
final class VerifyEngine {
  /** An idle delay of {@code NEVER} means none; lookups are null when there is no resolver. */
  record Policy(
      long maxBytes,
      long shareBytes,
      long cacheBytes,
      long idleNanos,
      KeyLookups.@Nullable Policy lookups) {}

  private final KeyTable.Reader keys;
  private final Policy policy;
  private final Outbox outbox;
  private final Settler settler;
  private final Settler alone;
  private final @Nullable KeyLookups lookups;

  private final Map<Object, Backlog> groups = new HashMap<>();
  private final ForceLine line = new ForceLine();
  private final Shares shares;

  private final Share all;

  private long nextSequence;

  VerifyEngine(TrustedKeys keys, Policy policy, Settler.Factory settlers, Outbox outbox) {
    this.keys = ((KeyTable) keys).new Reader();
    this.policy = policy;
    this.outbox = outbox;

    shares = new Shares(policy.maxBytes(), policy.shareBytes());
    all = shares.whole();
    settler = settlers.create(outbox, policy.cacheBytes());
    alone = new EagerSettler(outbox, 0);
    lookups = policy.lookups() == null ? null : new KeyLookups(policy.lookups(), policy.maxBytes());
  }

  /**
   * Returns the time from which {@code entry} is idle. The clock costs a fortieth of a message, so
   * it is not read for one that will be settled together with the pending arrival before it.
   */
  long arrivalTime(Entry entry, LongSupplier clock) {
    Entry before = all.newest();
    return lookups == null
            && before != null
            && !before.isSettled()
            && !entry.isSettled()
            && before.proof().roots() == entry.proof().roots()
        ? before.arrivedAt
        : clock.getAsLong();
  }

  Share whole() {
    return all;
  }

  /** Returns a submitter's share, or null while it holds nothing. With none, the whole queue's. */
  @Nullable Share shareOf(@Nullable Submitter submitter) {
    return shares.of(submitter);
  }

  /** Returns whether {@code weight} fits in a share. If not, forces the oldest entry there. */
  boolean makeRoom(Share share, long weight) {
    if (share.hasRoomFor(weight)) {
      return true;
    }
    // Verdicts that are about to be delivered free their room without another check.
    Entry oldest = share.settledBytes == 0 ? share.oldestReady() : null;
    if (oldest != null) {
      line.force(oldest);
    }
    return false;
  }

  /** Returns whether an entry of {@code tree} would not wait for its key, or has room to. */
  boolean hasRoomToAwaitKey(long weight, @Nullable TreeName tree, @Nullable Share share, long now) {
    return lookups == null
        || tree == null
        || keys.status(tree) != KeyStatus.Untrusted.UNKNOWN
        || lookups.hasRoomFor(weight, KeyLookups.Name.of(tree), share, now);
  }

  boolean hasForces() {
    return !line.isEmpty();
  }

  /** Takes an entry that fits; returns whether the time of the next step's work has changed. */
  boolean add(Entry entry, @Nullable Submitter submitter, List<Group> into, long now) {
    entry.sequence = nextSequence++;
    entry.arrivedAt = now;
    shares.add(entry, submitter);
    for (Group group : into) {
      Backlog backlog = backlogOf(group);
      if (backlog.add(entry)) {
        line.add(backlog);
      }
    }
    if (entry.outcome != null) {
      outbox.settle(entry, entry.outcome);
    } else {
      admit(entry, now);
    }
    return !outbox.isEmpty()
        || !line.isEmpty()
        || entry.awaitingKey
        || (policy.idleNanos() != NEVER && all.oldestReady() == entry);
  }

  private Backlog backlogOf(Group group) {
    return groups.computeIfAbsent(group.key(), key -> new Backlog(groups, key));
  }

  /** With no resolver, an entry whose key is unknown is kept: the key may come before the force. */
  private void admit(Entry entry, long now) {
    KeyStatus status = status(entry);
    if (status == KeyStatus.Untrusted.UNKNOWN && lookups != null) {
      entry.resolved = lookups.cached(KeyLookups.Name.of(entry.tree()), now);
      if (entry.resolved == null) {
        String refusal = lookups.await(entry, chargedShare(entry), now);
        entry.awaitingKey = refusal == null;
        if (refusal != null) {
          outbox.settle(entry, Verdicts.undecided(entry.proof(), refusal));
        }
        return;
      }
      status = entry.resolved.status;
    }
    if (status == KeyStatus.Untrusted.REVOKED) {
      outbox.settle(entry, Verdicts.untrusted(status, entry.proof()));
    } else {
      settlerOf(entry).add(entry);
    }
  }

  /**
   * Evidence under a newer root has a few more stubs and another root signature. A bundle with no
   * room left for those is judged alone, so that every valid verdict has evidence.
   */
  private Settler settlerOf(Entry entry) {
    int room = Limits.MAX_SIGNATURE - entry.proof().fields().bytes().length;
    return room < 2 * Limits.MAX_ROOT_SIGNATURE ? alone : settler;
  }

  private Share chargedShare(Entry entry) {
    return entry.share == null ? all : entry.share;
  }

  private KeyStatus status(Entry entry) {
    return entry.keyStatus(keys);
  }

  /** Returns the lookups for which to call the resolver. */
  List<KeyLookups.Lookup> lookupsToStart(long now) {
    return requireNonNull(lookups).start(now);
  }

  /** Returns whether any was overdue, which makes room. All must have been started. */
  boolean endOverdueLookups(long now) {
    boolean any = false;
    for (var late = requireNonNull(lookups).overdue(now);
        late != null;
        late = lookups.overdue(now)) {
      resolved(late, ResolverCall.Answer.failed("the lookup took too long"), now);
      any = true;
    }
    return any;
  }

  /** Takes the end of a lookup. */
  void resolved(KeyLookups.Lookup lookup, ResolverCall.Answer answer, long now) {
    for (Entry entry : requireNonNull(lookups).end(lookup, answer, now)) {
      chargedShare(entry).waitingBytes -= entry.weight;
      entry.awaitingKey = false;
      KeyStatus status = status(entry);
      if (status == KeyStatus.Untrusted.UNKNOWN && answer.failure() != null) {
        outbox.settle(entry, Verdicts.undecided(entry.proof(), answer.failure()));
      } else if (status instanceof KeyStatus.Untrusted) {
        outbox.settle(entry, Verdicts.untrusted(status, entry.proof()));
      } else {
        settlerOf(entry).add(entry);
        line.resume(entry);
      }
    }
  }

  void force(Entry entry) {
    line.force(entry);
  }

  CompletableFuture<Void> force(Group group) {
    Backlog backlog = groups.get(group.key());
    return backlog == null ? CompletableFuture.completedFuture(null) : force(backlog);
  }

  CompletableFuture<Void> forceAll() {
    return force(all);
  }

  private CompletableFuture<Void> force(Backlog backlog) {
    if (!backlog.isEmpty()) {
      line.add(backlog);
    }
    return backlog.force();
  }

  /** Starts a watch, which {@link Backlog#unwatch} ends. */
  Backlog watch(Group group) {
    Backlog backlog = backlogOf(group);
    backlog.watch();
    return backlog;
  }

  /** Returns the entry whose turn it is, or null if nothing is to be settled now. */
  @Nullable Entry next(long now) {
    Entry forced = line.next();
    return forced == null && untilIdleWork(now) == 0 ? all.oldestReady() : forced;
  }

  /** Starts to settle {@code entry}; returns null if its key has settled it. */
  Settler.@Nullable Search search(Entry entry) {
    KeyStatus status = status(entry);
    if (status instanceof KeyStatus.Trusted trusted) {
      return settlerOf(entry).force(entry, trusted.key());
    }
    withdraw(entry, Verdicts.withdrawn(status, entry.proof(), lookups != null));
    return null;
  }

  /** Settles, with a verdict that comes from its key, an entry that the settler holds. */
  void withdraw(Entry entry, Verdict verdict) {
    settlerOf(entry).remove(entry);
    outbox.settle(entry, verdict);
  }

  private long untilIdleWork(long now) {
    Entry oldest = policy.idleNanos() == NEVER ? null : all.oldestReady();
    return oldest == null ? NEVER : Math.max(0, policy.idleNanos() - (now - oldest.arrivedAt));
  }

  long untilDue(long now) {
    if (!line.isEmpty()) {
      return 0;
    }
    return Math.min(untilIdleWork(now), lookups == null ? NEVER : lookups.untilDue(now));
  }

  /** Forgets delivered entries, and adds the forces that this finishes to {@code finished}. */
  void retire(List<Entry> delivered, List<CompletableFuture<Void>> finished) {
    for (Entry entry : delivered) {
      for (Backlog.Place place = entry.places; place != null; place = place.sibling) {
        place.backlog.remove(place, finished);
      }
      entry.places = null;
      entry.share = null;
      entry.whole = null;
    }
  }

  boolean isEmpty() {
    return all.isEmpty();
  }

  /** Returns every result that is still owed. */
  List<CompletableFuture<?>> owed() {
    List<CompletableFuture<?>> owed = new ArrayList<>();
    all.collectOwed(owed);
    groups.values().forEach(group -> group.collectOwed(owed));
    return owed;
  }
}
