package org.splicesig.federation.internal.store.jdbc;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Joins neighbouring dispatches of this node's own runs once their audience has acknowledged them,
 * so that a conversation at a human pace does not keep a row for each message.
 */
final class DispatchMerger {
  private static final int STEP = 1000;

  /** The first of those that are joined is kept this much longer at most. */
  static final Duration MAX_SPAN = Duration.ofHours(1);

  /** What has not been acknowledged within this time is left as it is. */
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final Tables tables;

  /** Nothing up to this position is left to join. */
  private long reached;

  DispatchMerger(Tables tables) {
    this.tables = tables;
  }

  /** Joins some, and returns whether there may be more. */
  boolean step() throws SQLException {
    List<DispatchTable.Dispatch> all = new ArrayList<>();
    tables.dispatches.scan(reached, Long.MAX_VALUE, each -> all.add(each) && all.size() < STEP);
    IdentityHashMap<Set<String>, Long> acknowledged = new IdentityHashMap<>();
    int from = 0;
    int to = 0;
    for (; to < all.size(); to++) {
      DispatchTable.Dispatch next = all.get(to);
      boolean isDone =
          next.isSent() && next.position() <= acknowledgedBy(next.peers(), acknowledged);
      if (next.isSent() && !isDone && next.at() > tables.clock.millis() - PATIENCE.toMillis()) {
        break;
      }
      if (!isDone || !isLike(all.get(from), next)) {
        tables.dispatches.join(all.subList(from, to));
        from = isDone ? to : to + 1;
        reached = isDone ? next.start() : next.position();
      }
    }
    tables.dispatches.join(all.subList(from, to));
    return to == STEP;
  }

  private boolean isLike(DispatchTable.Dispatch first, DispatchTable.Dispatch next)
      throws SQLException {
    return first.audience() == next.audience()
        && Objects.equals(first.ownKey(), next.ownKey())
        && Math.abs(next.at() - first.at()) < MAX_SPAN.toMillis()
        && next.position() - first.start() < 65_536
        && tables.positions.epoch(first.start() + 1) == tables.positions.epoch(next.position());
  }

  private long acknowledgedBy(Set<String> peers, Map<Set<String>, Long> known) throws SQLException {
    Long least = known.get(peers);
    if (least == null) {
      least = Long.MAX_VALUE;
      for (String peer : peers) {
        least = Math.min(least, tables.outlets.get(peer).acknowledged().through());
      }
      known.put(peers, least);
    }
    return least;
  }
}
