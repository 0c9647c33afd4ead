package org.splicesig.federation.internal.verify;

import static java.util.concurrent.TimeUnit.MINUTES;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import org.splicesig.KeyId;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.trust.Roster;

/**
 * Knows under which keys one peer's pieces that were set aside deserve another try, and brings
 * those back. For one thread at a time.
 */
final class SetAsideKeys {
  private static final long RETRY_NANOS = MINUTES.toNanos(1);

  private final String peer;
  private final Store store;
  private final LongSupplier nanos;
  private final List<KeyId> due = new ArrayList<>();

  /** Known keys that gave no answer, the first of them at {@link #failedAt}. */
  private final Set<KeyId> failed = new HashSet<>();

  private long failedAt;

  /** The version of the roster that it last saw. At the start every key is news. */
  private long followed;

  SetAsideKeys(String peer, Store store, LongSupplier nanos) {
    this.peer = peer;
    this.store = store;
    this.nanos = nanos;
  }

  void retryLater(KeyId key) {
    failedAt = failed.isEmpty() ? nanos.getAsLong() : failedAt;
    failed.add(key);
  }

  /** Brings back one transaction's worth of pieces, and returns whether any key was due. */
  boolean release(Roster roster) {
    if (roster.version() != followed) {
      if (store.inboxTotals(peer).setAside() > 0) {
        due.addAll(roster.keysGained(peer, followed));
      }
      followed = roster.version();
    }
    if (!failed.isEmpty() && nanos.getAsLong() - failedAt >= RETRY_NANOS) {
      due.addAll(failed);
      failed.clear();
    }
    if (due.isEmpty()) {
      return false;
    }
    due.subList(0, store.release(peer, due)).clear();
    return true;
  }
}
