package org.splicesig.sim.internal.model;

import com.google.common.collect.AbstractIterator;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Iterator;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import org.splicesig.sim.internal.trace.Relation;

/**
 * Infers from local users' messages when they are online, and from that when each of their rooms is
 * attended. Holds only those who are online. Times are the trace's microseconds.
 */
final class OnlineUsers extends AbstractIterator<VerifierEvent.Attendance> {
  private static final class Stay {
    final int cast;
    final int user;
    long until;

    /** Its place in the queue, which lags {@link #until} so that a message need not move it. */
    long queuedFor;

    Stay(int cast, int user, long until) {
      this.cast = cast;
      this.user = user;
      this.until = until;
      queuedFor = until;
    }
  }

  private final Upcoming<Copies.PlayedRow> writing;
  private final long window;
  private final Relation memberships;
  private final UserPlacement homes;

  private final Long2ObjectMap<Stay> online = new Long2ObjectOpenHashMap<>();
  private final PriorityQueue<Stay> leaving =
      new PriorityQueue<>(Comparator.comparingLong(stay -> stay.queuedFor));
  private final Long2IntOpenHashMap attending = new Long2IntOpenHashMap();
  private final Queue<VerifierEvent.Attendance> ready = new ArrayDeque<>();

  OnlineUsers(
      Iterator<Copies.PlayedRow> writing, long window, Relation memberships, UserPlacement homes) {
    this.writing = new Upcoming<>(writing, row -> row.micros() - window);
    this.window = window;
    this.memberships = memberships;
    this.homes = homes;
  }

  @Override
  protected VerifierEvent.@Nullable Attendance computeNext() {
    while (ready.isEmpty()) {
      Stay first = leaving.peek();
      if (writing.time() < (first == null ? Upcoming.NEVER : first.queuedFor + 1)) {
        write(writing.take());
      } else if (first != null) {
        leave(leaving.remove());
      } else {
        return endOfData();
      }
    }
    return ready.remove();
  }

  private void write(Copies.PlayedRow row) {
    long key = Relation.pair(row.cast(), row.user());
    Stay stay = online.get(key);
    if (stay == null) {
      stay = new Stay(row.cast(), row.user(), row.micros() + window);
      online.put(key, stay);
      leaving.add(stay);
      attend(stay, Math.max(0, row.micros() - window), true);
    }
    stay.until = row.micros() + window;
  }

  private void leave(Stay stay) {
    if (stay.queuedFor < stay.until) {
      stay.queuedFor = stay.until;
      leaving.add(stay);
    } else {
      online.remove(Relation.pair(stay.cast, stay.user));
      attend(stay, stay.until, false);
    }
  }

  private void attend(Stay stay, long micros, boolean arrives) {
    for (int i = 0; i < memberships.count(stay.user); i++) {
      int conversation = memberships.get(stay.user, i);
      if (homes.spansServers(conversation)) {
        long room = Relation.pair(stay.cast, conversation);
        int before = attending.addTo(room, arrives ? 1 : -1);
        if (before == (arrives ? 0 : 1)) {
          ready.add(new VerifierEvent.Attendance(micros, room, arrives));
        }
        attending.remove(room, 0);
      }
    }
  }
}
