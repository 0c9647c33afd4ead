package org.splicesig.internal.verify;

import static org.splicesig.internal.run.AbstractQueue.NEVER;

import com.google.common.base.Ascii;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.splicesig.internal.value.Labels;

/**
 * The recent <em>misses</em>: lookups that failed or found no key. While a miss is remembered its
 * key is not asked for again, and it counts against the submitter whose message began it. They are
 * kept apart from the keys that were found, so that made-up key ids push none of those out.
 */
final class MissedKeys {
  static final int MAX_MISSES = 4096;
  private static final int MAX_REASON = 500;

  private static final int MAX_SUBMITTER_BYTES = 600;

  /** Stands for a submitter whose label is too large to keep. */
  private record HashOnly(int hash) {}

  private record Miss(Object submitter, String reason, long at) {}

  private final long lifetimeNanos;

  /** Oldest first. */
  private final Map<KeyLookups.Name, Miss> misses = new LinkedHashMap<>();

  private final Multiset<Object> submitters = HashMultiset.create();

  MissedKeys(long lifetimeNanos) {
    this.lifetimeNanos = lifetimeNanos;
  }

  /** Remembers a miss of a key that has none remembered. */
  void add(KeyLookups.Name name, Object submitter, String reason, long now) {
    Miss miss = new Miss(keepable(submitter), Ascii.truncate(reason, MAX_REASON, "..."), now);
    misses.put(name, miss);
    submitters.add(miss.submitter());
    forgetOld(now);
  }

  private static Object keepable(Object submitter) {
    return Labels.weigh(submitter) > MAX_SUBMITTER_BYTES
        ? new HashOnly(submitter.hashCode())
        : submitter;
  }

  /** Returns why the last lookup of a key missed, or null if that is not remembered. */
  @Nullable String reason(KeyLookups.Name name, long now) {
    forgetOld(now);
    Miss miss = misses.get(name);
    return miss == null ? null : miss.reason();
  }

  int countOf(Object submitter) {
    return submitters.count(keepable(submitter));
  }

  boolean isFull() {
    return misses.size() == MAX_MISSES;
  }

  void forgetOld(long now) {
    while (misses.size() > MAX_MISSES || untilExpiry(now) == 0) {
      var oldest = misses.values().iterator();
      submitters.remove(oldest.next().submitter());
      oldest.remove();
    }
  }

  long untilExpiry(long now) {
    return misses.isEmpty()
        ? NEVER
        : Math.max(0, lifetimeNanos - (now - misses.values().iterator().next().at()));
  }
}
