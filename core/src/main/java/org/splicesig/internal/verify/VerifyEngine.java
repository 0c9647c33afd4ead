package org.splicesig.internal.verify;

import static java.util.Objects.requireNonNull;
import static org.splicesig.internal.run.AbstractQueue.NEVER;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.splicesig.Group;
import org.splicesig.KeyStatus;
import org.splicesig.Submitter;
import org.splicesig.TrustedKeys;
import org.splicesig.Verdict;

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

  private final TrustedKeys keys;
  private final Policy policy;
  private final Outbox outbox;
  private final Settler settler;
  private final @Nullable KeyLookups lookups;

  private final Map<Object, Backlog> groups = new HashMap<>();
  private final Map<Object, Backlog> shares = new HashMap<>();
  private final Backlog all = new Backlog(new HashMap<>(), this);
  private final ArrayDeque<Turn> line = new ArrayDeque<>();
  private long nextSequence;

  VerifyEngine(TrustedKeys keys, Policy policy, Settler.Factory settlers, Outbox outbox) {
    this.keys = keys;
    this.policy = policy;
    this.outbox = outbox;
    settler = settlers.create(outbox, policy.cacheBytes());
    lookups = policy.lookups() == null ? null : new KeyLookups(policy.lookups(), policy.maxBytes());
  }

  /** Returns whether {@code entry} fits. If not, forces the oldest under the bound that it hit. */
  boolean makeRoom(Entry entry, @Nullable Submitter submitter) {
    Backlog full = submitter == null ? null : shares.get(submitter.key());
    if (full == null || fits(entry, full, policy.shareBytes())) {
      if (fits(entry, all, policy.maxBytes())) {
        return true;
      }
      full = all;
    }
    // Verdicts that are about to be delivered free their room without another check.
    Entry oldest = full.settledBytes > 0 ? null : full.oldestReady();
    if (oldest != null) {
      force(oldest);
    }
    return false;
  }

  private static boolean fits(Entry entry, Backlog backlog, long bound) {
    return backlog.heldBytes == 0 || entry.weight <= bound - backlog.heldBytes;
  }

  /** Takes an entry that fits; returns whether the time of the next step's work has changed. */
  boolean add(Entry entry, @Nullable Submitter submitter, List<Group> into, long now) {
    entry.sequence = nextSequence++;
    entry.arrivedAt = now;
    entry.whole = all;
    all.add(entry);
    if (submitter != null) {
      entry.share = backlog(shares, submitter.key());
      entry.share.add(entry);
    }
    entry.charge(1, 0);
    for (Group group : into) {
      Backlog backlog = backlog(groups, group.key());
      if (backlog.add(entry)) {
        enqueue(backlog);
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

  private static Backlog backlog(Map<Object, Backlog> index, Object key) {
    Backlog backlog = index.get(key);
    if (backlog == null) {
      backlog = new Backlog(index, key);
      index.put(key, backlog);
    }
    return backlog;
  }

  /** With no resolver, an entry whose key is unknown is kept: the key may come before the force. */
  private void admit(Entry entry, long now) {
    KeyStatus status = status(entry);
    if (status == KeyStatus.Untrusted.UNKNOWN && lookups != null) {
      entry.resolved = lookups.cached(entry, now);
      if (entry.resolved == null) {
        long bound = entry.share == null ? policy.maxBytes() : policy.shareBytes();
        entry.awaitingKey = lookups.await(entry, shareOf(entry), bound);
        if (!entry.awaitingKey) {
          outbox.settle(
              entry, Verdicts.unknownKey(entry.proof(), "too much is already waiting for keys"));
        }
        return;
      }
      status = entry.resolved.status;
    }
    if (status == KeyStatus.Untrusted.REVOKED) {
      outbox.settle(entry, Verdicts.untrusted(status, entry.proof()));
    } else {
      settler.add(entry);
    }
  }

  private Backlog shareOf(Entry entry) {
    return entry.share == null ? all : entry.share;
  }

  private KeyStatus status(Entry entry) {
    KeyStatus status = keys.status(entry.tree().origin(), entry.tree().keyId());
    return status == KeyStatus.Untrusted.UNKNOWN && entry.resolved != null
        ? entry.resolved.status
        : status;
  }

  /**
   * Returns a settled entry's verdict as the keys stand now. This is what makes a revocation reach
   * past every cache. It reads no state of the engine, so it needs no lock.
   */
  Verdict confirm(Entry entry) {
    Verdict verdict = requireNonNull(entry.outcome);
    if (!(verdict instanceof ValidVerdict || verdict instanceof Verdict.Invalid)) {
      return verdict;
    }
    KeyStatus status = status(entry);
    boolean stands =
        status instanceof KeyStatus.Trusted trusted
            && (!(verdict instanceof ValidVerdict valid)
                || valid.anchor().wasCheckedWith(trusted.key()));
    return stands ? verdict : Verdicts.untrusted(status, entry.proof());
  }

  /** Ends the lookups that are overdue, and returns those for which to call the resolver. */
  List<KeyLookups.Lookup> lookupsToStart(long now) {
    if (lookups == null) {
      return List.of();
    }
    List<KeyLookups.Lookup> unstarted = lookups.start(now);
    for (var late = lookups.overdue(now); late != null; late = lookups.overdue(now)) {
      resolved(late, KeyStatus.Untrusted.UNKNOWN, "the lookup took too long", now);
    }
    return unstarted;
  }

  /** Takes the end of a lookup; {@code why} explains an unknown key. */
  void resolved(KeyLookups.Lookup lookup, KeyStatus answer, String why, long now) {

    for (Entry entry : requireNonNull(lookups).end(lookup, answer, now)) {
      shareOf(entry).waitingBytes -= entry.weight;
      entry.awaitingKey = false;
      KeyStatus status = status(entry);
      if (status == KeyStatus.Untrusted.UNKNOWN) {
        outbox.settle(entry, Verdicts.unknownKey(entry.proof(), why));
      } else if (status == KeyStatus.Untrusted.REVOKED) {
        outbox.settle(entry, Verdicts.untrusted(status, entry.proof()));
      } else {
        settler.add(entry);
        resumeForces(entry);
      }
    }
  }

  private void resumeForces(Entry entry) {
    if (entry.forced) {
      enqueue(entry);
    }
    for (Backlog.Place place = entry.places; place != null; place = place.sibling) {
      place.backlog.rewind();
      enqueue(place.backlog);
    }
  }

  void force(Entry entry) {
    entry.forced = true;
    if (entry.isReady()) {
      enqueue(entry);
    }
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
      enqueue(backlog);
    }
    return backlog.force();
  }

  /** Starts a watch, which {@link Backlog#unwatch} ends. */
  Backlog watch(Group group) {
    Backlog backlog = backlog(groups, group.key());
    backlog.watch();
    return backlog;
  }

  private void enqueue(Turn turn) {
    if (!turn.inLine) {
      turn.inLine = true;
      line.add(turn);
    }
  }

  /** Returns the entry whose turn it is, or null if nothing is to be settled now. */
  @Nullable Entry next(long now) {
    for (Turn turn = line.poll(); turn != null; turn = line.poll()) {
      turn.inLine = false;
      Entry entry = turn.due();
      if (entry != null) {
        if (turn != entry) {
          enqueue(turn);
        }
        return entry;
      }
    }
    return untilIdleWork(now) == 0 ? all.oldestReady() : null;
  }

  /** Starts to settle {@code entry}; returns null if its key has settled it. */
  Settler.@Nullable Search search(Entry entry) {
    KeyStatus status = status(entry);
    if (status instanceof KeyStatus.Trusted trusted) {
      return settler.force(entry, trusted.key());
    }
    withdraw(entry, Verdicts.untrusted(status, entry.proof()));
    return null;
  }

  /** Settles, with a verdict that comes from its key, an entry that the settler holds. */
  void withdraw(Entry entry, Verdict verdict) {
    settler.remove(entry);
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

  /** Forgets delivered entries, and returns the forces that have thereby finished. */
  List<CompletableFuture<Void>> retire(List<Entry> delivered) {
    List<CompletableFuture<Void>> finished = new ArrayList<>();
    for (Entry entry : delivered) {
      for (Backlog.Place place = entry.places; place != null; place = place.sibling) {
        place.backlog.remove(place, finished);
      }
      entry.places = null;
      entry.share = null;
      entry.whole = null;
    }
    return finished;
  }

  boolean isEmpty() {
    return all.isEmpty();
  }

  long heldBytes() {
    return all.heldBytes;
  }

  /** Returns every result that is still owed. */
  List<CompletableFuture<?>> owed() {
    List<CompletableFuture<?>> owed = new ArrayList<>();
    all.collectOwed(owed);
    groups.values().forEach(group -> group.collectOwed(owed));
    return owed;
  }
}
