package org.splicesig.federation.internal.verify;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.trust.PeerActivities;

/** Verifies what no reader has asked for, once it has waited long enough. For one thread. */
public final class InboxSweeper {
  private static final int ROUND_MESSAGES = 2048;

  /** A peer's pieces up to an id were waiting at a time. Once due, all those are being verified. */
  private record Mark(long through, long since, boolean due) {}

  private final Store store;
  private final InboxPublisher publisher;
  private final PeerActivities activities;
  private final Duration verifyAfter;
  private final long inboxBytes;
  private final LongSupplier nanos;
  private final Map<String, Mark> marks = new HashMap<>();

  public InboxSweeper(
      Store store,
      InboxPublisher publisher,
      PeerActivities activities,
      Duration verifyAfter,
      long inboxBytes,
      LongSupplier nanos) {
    this.store = store;
    this.publisher = publisher;
    this.activities = activities;
    this.verifyAfter = verifyAfter;
    this.inboxBytes = inboxBytes;
    this.nanos = nanos;
  }

  /** Does one round for each peer that is due, and returns whether more should follow at once. */
  public boolean step() {
    if (store.isFailing()) {
      return false;
    }
    List<String> peers = store.peersWithInbox();
    marks.keySet().retainAll(Set.copyOf(peers));
    boolean more = false;
    for (String peer : peers) {
      more |= publisher.of(peer).tidy() || verify(peer, nanos.getAsLong());
    }
    return more;
  }

  private boolean verify(String peer, long now) {
    long newest = store.newestWaiting(peer);
    Mark mark = marks.computeIfAbsent(peer, unused -> new Mark(newest, now, false));
    if (!mark.due && isDue(peer, mark, now)) {
      // All that has come since goes too, or each batch would come due alone and cost a check.
      mark = new Mark(newest, now, true);
      marks.put(peer, mark);
    }
    if (!mark.due) {
      return false;
    }
    long through = mark.through;
    Supplier<List<Store.Waiting>> page = () -> store.waitingThrough(through, peer, ROUND_MESSAGES);
    boolean worked = publisher.of(peer).round(/* readerWaits= */ false, page).worked();
    if (!worked) {
      marks.remove(peer);
    }
    // A peer that is cut off gets a round only now and then.
    return worked && !activities.of(peer).isCutOff();
  }

  private boolean isDue(String peer, Mark mark, long now) {
    if (activities.of(peer).isCutOff()
        || store.inboxTotals(peer).bytes() > inboxBytes / 2
        || store.lackOfRoomFor(peer).isPresent()) {
      return true;
    }
    if (now - mark.since < verifyAfter.toNanos()) {
      return false;
    }
    if (store.waitingThrough(mark.through, peer, 1).isEmpty()) {
      marks.remove(peer); // Readers have taken them.
      return false;
    }
    return true;
  }
}
