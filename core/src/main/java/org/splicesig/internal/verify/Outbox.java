package org.splicesig.internal.verify;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.splicesig.Fork;
import org.splicesig.Verdict;
import org.splicesig.internal.value.SignedValue;
import org.splicesig.spi.HeldMessage;
import org.splicesig.spi.Settler;

/**
 * Results that await delivery, in the order in which they were found. They stay charged to the
 * queue's memory until then, so a slow callback slows the submitters.
 */
final class Outbox implements Settler.Results {
  /** Keeps the lock, and the wait for freed room, short when one check settles a long run. */
  private static final int PARCEL = 1024;

  /**
   * A parcel's room is freed before its callbacks run, so memory can pass its bound by this much.
   */
  private static final int PARCEL_BYTES = 1 << 20;

  /** A fork takes two signatures, and a signer that lies can make any number of them. */
  private static final int MAX_FORKS = 1024;

  private static final int MAX_FORK_BYTES = 16 << 20;

  private final ArrayDeque<Entry> entries = new ArrayDeque<>();
  private final List<Fork> forks = new ArrayList<>();
  private long forkBytes;
  private long forksFound;

  @Override
  public void settle(HeldMessage message, Verdict verdict) {
    Entry entry = (Entry) message;
    entry.outcome = verdict;
    entry.note(null);
    entry.chargeSettled(entry.weight);
    entries.add(entry);
  }

  @Override
  public void fork(Fork fork) {
    forksFound++;
    if (forks.size() < MAX_FORKS && forkBytes < MAX_FORK_BYTES) {
      forks.add(fork);
      forkBytes += SignedValue.of(fork.first()).weight() + SignedValue.of(fork.second()).weight();
    }
  }

  long forksFound() {
    return forksFound;
  }

  boolean isEmpty() {
    return entries.isEmpty() && forks.isEmpty();
  }

  int size() {
    return entries.size() + forks.size();
  }

  int entryCount() {
    return entries.size();
  }

  /** Takes up to {@code most} of the oldest entries, and frees their room. */
  List<Entry> takeEntries(int most) {
    int count = Math.min(Math.min(most, PARCEL), entries.size());
    List<Entry> taken = new ArrayList<>(count);
    for (long bytes = 0; taken.size() < count && bytes < PARCEL_BYTES; ) {
      Entry entry = entries.removeFirst();
      entry.chargeSettled(-entry.weight);
      entry.chargeHeld(-entry.weight);
      bytes += entry.weight;
      taken.add(entry);
    }
    return taken;
  }

  List<Fork> takeForks() {
    List<Fork> taken = List.copyOf(forks);
    forks.clear();
    forkBytes = 0;
    return taken;
  }
}
