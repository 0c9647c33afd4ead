package org.splicesig.internal.verify;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.splicesig.spi.Chain;

/**
 * The entries of a group, a submitter or the whole queue, in order of arrival. An entry stays until
 * its verdict has been delivered. Forcing a backlog only moves a mark, so it costs O(1) however
 * often it is asked for.
 */
sealed class Backlog implements Turn permits Share {
  /** An entry's place in one backlog. */
  static final class Place extends Chain.Link<Place> {
    final Entry entry;
    final Backlog backlog;
    final @Nullable Place sibling;

    private Place(Entry entry, Backlog backlog) {
      this.entry = entry;
      this.backlog = backlog;
      sibling = entry.places;
    }
  }

  /** A force, which is done when every entry up to the sequence number {@code through} has left. */
  private static final class OpenForce extends Chain.Link<OpenForce> {
    final long through;
    final CompletableFuture<Void> done = new CompletableFuture<>();

    OpenForce(long through) {
      this.through = through;
    }
  }

  private final Map<Object, ?> index;
  final Object key;
  private final Chain<Place> places = new Chain<>();

  /** No entry before this one is ready to be settled. */
  private @Nullable Place cursor;

  private long forcedThrough = -1;
  private final Chain<OpenForce> forces = new Chain<>();
  private int watches;
  private boolean inLine;

  /** Makes a backlog that leaves {@code index} when it falls out of use. */
  Backlog(Map<Object, ?> index, Object key) {
    this.index = index;
    this.key = key;
  }

  /** Adds an entry; returns whether a watch forces it. */
  boolean add(Entry entry) {
    Place place = new Place(entry, this);
    entry.places = place;
    places.add(place);
    if (cursor == null) {
      cursor = place;
    }
    if (watches > 0) {
      forcedThrough = entry.sequence;
    }
    return watches > 0;
  }

  /** Removes a delivered entry, and adds the forces that this finishes to {@code finished}. */
  void remove(Place place, List<CompletableFuture<Void>> finished) {
    if (cursor == place) {
      cursor = place.next();
    }
    places.remove(place);
    Place first = places.first();
    for (OpenForce force = forces.first();
        force != null && (first == null || first.entry.sequence > force.through);
        force = forces.first()) {
      finished.add(force.done);
      forces.remove(force);
    }
    leaveIfUnused();
  }

  boolean isEmpty() {
    return places.isEmpty();
  }

  @Nullable Entry newest() {
    Place last = places.last();
    return last == null ? null : last.entry;
  }

  /** Returns the oldest entry that is neither settled nor waiting for its key. */
  @Nullable Entry oldestReady() {
    while (cursor != null && !cursor.entry.isReady()) {
      cursor = cursor.next();
    }
    return cursor == null ? null : cursor.entry;
  }

  /** Comes back to an entry that may have been passed over, and now has its key. */
  void rewindTo(Place place) {
    if (cursor == null || place.entry.sequence <= cursor.entry.sequence) {
      cursor = place;
    }
  }

  @Override
  public boolean inLine(boolean now) {
    boolean before = inLine;
    inLine = now;
    return before;
  }

  @Override
  public @Nullable Entry due() {
    Entry entry = oldestReady();
    return entry != null && entry.sequence <= forcedThrough ? entry : null;
  }

  /** Forces all that is here now; the future, which may be shared, ends when all that has left. */
  CompletableFuture<Void> force() {
    Place last = places.last();
    if (last == null) {
      return CompletableFuture.completedFuture(null);
    }
    forcedThrough = last.entry.sequence;
    OpenForce force = forces.last();
    if (force == null || force.through < forcedThrough) {
      force = new OpenForce(forcedThrough);
      forces.add(force);
    }
    return force.done;
  }

  void watch() {
    watches++;
  }

  void unwatch() {
    watches--;
    leaveIfUnused();
  }

  private void leaveIfUnused() {
    if (watches == 0 && places.isEmpty()) {
      index.remove(key, this);
    }
  }

  /** Adds every result that is still owed for what is here to {@code owed}. */
  void collectOwed(List<CompletableFuture<?>> owed) {
    for (Place place = places.first(); place != null; place = place.next()) {
      owed.add(place.entry.result);
    }
    for (OpenForce force = forces.first(); force != null; force = force.next()) {
      owed.add(force.done);
    }
  }
}
