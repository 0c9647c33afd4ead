package org.splicesig.internal.verify;

import static org.splicesig.internal.run.AbstractQueue.NEVER;

import com.google.common.collect.MapMaker;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyId;
import org.splicesig.KeyStatus;
import org.splicesig.internal.format.TreeName;

/**
 * The lookups that are open, the entries that wait for them, and the keys that came. Waiting is
 * charged to the submitter and kept to part of its share, so that a resolver that hangs, or a flood
 * of made-up key ids, cannot fill the queue.
 */
final class KeyLookups {
  static final int MAX_LOOKUPS_PER_SHARE = 256;
  private static final int MAX_KEYS = 4096;

  record Policy(long deadlineNanos, long lifetimeNanos, long missLifetimeNanos) {}

  /** Comparable, since a forger chooses it and could make hash codes collide. */
  record Name(String origin, KeyId keyId) implements Comparable<Name> {
    private static final Comparator<Name> ORDER =
        Comparator.comparing(Name::keyId).thenComparing(Name::origin);

    static Name of(TreeName tree) {
      return new Name(tree.origin(), tree.keyId());
    }

    @Override
    public int compareTo(Name other) {
      return ORDER.compare(this, other);
    }
  }

  /** One call to the resolver. */
  static final class Lookup {
    final Name name;
    final List<Entry> waiting = new ArrayList<>();
    private final Share startedBy;
    private long startedAt;
    private long bytes;

    private Lookup(Name name, Share startedBy) {
      this.name = name;
      this.startedBy = startedBy;
    }
  }

  /** The resolver's latest word on a key. Entries share it, so a revocation reaches them all. */
  static final class Resolved {
    volatile KeyStatus status = KeyStatus.Untrusted.UNKNOWN;
    private long at;
  }

  private final Policy policy;
  private final long maxBytes;

  /** Oldest first, which is the order of their deadlines. */
  private final Map<Name, Lookup> open = new LinkedHashMap<>();

  private final Map<Name, Resolved> resolved = new LinkedHashMap<>(16, 0.75f, true);

  /** Keeps an answer findable, after its eviction, for as long as an entry refers to it. */
  private final Map<Name, Resolved> inUse = new MapMaker().weakValues().makeMap();

  private final MissedKeys missed;

  private List<Lookup> unstarted = new ArrayList<>();
  private long waitingBytes;

  KeyLookups(Policy policy, long maxBytes) {
    this.policy = policy;
    this.maxBytes = maxBytes;
    missed = new MissedKeys(policy.missLifetimeNanos());
  }

  @Nullable Resolved cached(Name name, long now) {
    Resolved known = resolved.get(name);
    return known != null && now - known.at < policy.lifetimeNanos() ? known : null;
  }

  /**
   * Returns whether an entry that needs a lookup may wait for one now, within its share, which is
   * null while it holds nothing. A submitter's first may pass the bounds on the rest, so that a few
   * who wait do not shut it out, but many submitters' first must not fill the queue either.
   */
  boolean hasRoomFor(long weight, Name name, @Nullable Share share, long now) {
    if (cached(name, now) != null || missed.reason(name, now) != null) {
      return true;
    }
    if (share == null || share.waitingBytes == 0) {
      return waitingBytes == 0 || fits(weight, waitingBytes, maxBytes - maxBytes / 4);
    }
    Lookup lookup = open.get(name);
    return fits(weight, waitingBytes, maxBytes / 2)
        && fits(weight, share.waitingBytes, share.maxBytes / 2)
        && (lookup == null
            || fits(weight, Math.min(lookup.bytes, share.waitingBytes), share.maxBytes / 4));
  }

  /** Makes an entry wait for its key and returns null, or returns why it gets no lookup. */
  @Nullable String await(Entry entry, Share share, long now) {
    Name name = Name.of(entry.tree());
    Lookup lookup = open.get(name);
    if (lookup == null) {
      String reason = missed.reason(name, now);
      if (reason != null) {
        return "a moment ago, " + reason;
      }
      // When the misses fill their cache, only those who have none may push one out. Otherwise a
      // few submitters could together make lookups as fast as the resolver answers.
      int misses = missed.countOf(share.key);
      if (share.lookups + misses >= MAX_LOOKUPS_PER_SHARE || (misses > 0 && missed.isFull())) {
        return "too many lookups are open or have just found nothing";
      }
      lookup = new Lookup(name, share);
      share.lookups++;
      open.put(name, lookup);
      unstarted.add(lookup);
    }
    lookup.waiting.add(entry);
    lookup.bytes += entry.weight;
    share.waitingBytes += entry.weight;
    waitingBytes += entry.weight;
    return null;
  }

  private static boolean fits(long weight, long held, long bound) {
    return weight <= bound - held;
  }

  /** Returns the lookups for which the resolver is now to be called, and starts their time. */
  List<Lookup> start(long now) {
    missed.forgetOld(now);
    if (unstarted.isEmpty()) {
      return List.of();
    }
    List<Lookup> taken = unstarted;
    unstarted = new ArrayList<>();
    taken.forEach(lookup -> lookup.startedAt = now);
    return taken;
  }

  /** Ends a lookup, and returns the entries that waited: none if it had already ended. */
  List<Entry> end(Lookup lookup, ResolverCall.Answer answer, long now) {
    if (!open.remove(lookup.name, lookup)) {
      return List.of();
    }
    lookup.startedBy.lookups--;
    waitingBytes -= lookup.bytes;
    if (answer.status() == KeyStatus.Untrusted.UNKNOWN) {
      String reason = answer.failure() == null ? "the resolver found none" : answer.failure();
      missed.add(lookup.name, lookup.startedBy.key, reason, now);
    } else {
      Resolved known = inUse.computeIfAbsent(lookup.name, name -> new Resolved());
      resolved.put(lookup.name, known);
      known.status = answer.status();
      known.at = now;
      lookup.waiting.forEach(entry -> entry.resolved = known);
      if (resolved.size() > MAX_KEYS) {
        resolved.remove(resolved.keySet().iterator().next());
      }
    }
    // The resolver may keep the lookup for ever, so it must not keep the entries.
    List<Entry> waited = List.copyOf(lookup.waiting);
    lookup.waiting.clear();
    return waited;
  }

  /** Returns a lookup that is past its deadline, if any. All must have been started. */
  @Nullable Lookup overdue(long now) {
    return untilDeadline(now) == 0 ? open.values().iterator().next() : null;
  }

  long untilDue(long now) {
    return unstarted.isEmpty() ? Math.min(untilDeadline(now), missed.untilExpiry(now)) : 0;
  }

  private long untilDeadline(long now) {
    if (open.isEmpty()) {
      return NEVER;
    }
    return Math.max(0, policy.deadlineNanos() - (now - open.values().iterator().next().startedAt));
  }
}
