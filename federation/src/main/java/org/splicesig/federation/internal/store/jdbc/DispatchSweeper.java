package org.splicesig.federation.internal.store.jdbc;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.splicesig.federation.internal.store.Outboxes;
import org.splicesig.federation.internal.wire.OutboxPlace;

/**
 * Drops the dispatches that no peer is owed any more, a few in each step. One that a dead peer
 * holds is passed over, and looked at again on the next round.
 */
final class DispatchSweeper {
  /** About how many rows, and peers of their audiences, one step looks at. */
  private static final int STEP = 4096;

  private final Sql sql;
  private final DispatchTable dispatches;
  private final OutletTable outlets;
  private final RunTable runs;

  /** How far this round has got. */
  private long reached;

  /** Up to here, what only removed peers were owed may go before its time. */
  private long abandonedThrough = -1;

  DispatchSweeper(Sql sql, DispatchTable dispatches, OutletTable outlets, RunTable runs) {
    this.sql = sql;
    this.dispatches = dispatches;
    this.outlets = outlets;
    this.runs = runs;
  }

  /** Gives up the outbox of an origin that is no longer a peer. */
  void abandon(String peer) throws SQLException {
    OutletTable.Outlet outlet = outlets.get(peer);
    if (!outlet.isDone()) {
      sql.update(
          "INSERT INTO abandoned VALUES (?, ?, ?) ON CONFLICT (peer, through) DO UPDATE SET after = excluded.after",
          peer,
          outlet.head(),
          outlet.acknowledged().through());
    }
    var none = new Outboxes.Totals(-outlet.waiting().messages(), -outlet.waiting().bytes());
    outlets.move(peer, OutboxPlace.after(outlet.head()), outlet.lastId(), none);
    outlets.dropThrough(peer, outlet.head());
    abandonedThrough = Math.max(abandonedThrough, outlet.head());
    reached = 0;
  }

  /**
   * Drops some that have been acknowledged since before a time, and returns whether it dropped any.
   */
  boolean step(long before) throws SQLException {
    if (abandonedThrough < 0) {
      abandonedThrough = sql.number("SELECT max(dropped) FROM outlet");
    }
    Map<String, OutletTable.Outlet> known = new HashMap<>();
    List<DispatchTable.Dispatch> due = new ArrayList<>();
    var budget = new PageBudget(STEP, Retention.STEP_BYTES);
    long after = reached;
    reached = 0;
    dispatches.scan(
        after,
        Long.MAX_VALUE,
        dispatch -> {
          if (dispatch.at() >= before && dispatch.position() > abandonedThrough) {
            return false;
          }
          int work = 1;
          boolean free = true;
          for (Iterator<String> rest = dispatch.peers().iterator();
              free && rest.hasNext();
              work++) {
            String peer = rest.next();
            OutletTable.Outlet outlet =
                known.containsKey(peer) ? known.get(peer) : outlets.get(peer);
            known.put(peer, outlet);
            free =
                dispatch.position()
                    <= (dispatch.keptFrom() < before
                        ? outlet.acknowledged().through()
                        : outlet.dropped());
          }
          if (free) {
            due.add(dispatch);
          }
          boolean more = budget.take(work, free ? dispatch.bytes() : 0);
          reached = more ? 0 : dispatch.position();
          return more;
        });
    if (reached == 0) {
      abandonedThrough = 0;
    }
    drop(due);
    return !due.isEmpty();
  }

  private void drop(List<DispatchTable.Dispatch> due) throws SQLException {
    Map<String, Long> newest = new HashMap<>();
    for (DispatchTable.Dispatch dispatch : due) {
      dispatches.delete(dispatch);
      dispatch.peers().forEach(peer -> newest.put(peer, dispatch.position()));
      DispatchTable.Stretch history = dispatch.history();
      if (history == null) {
        runs.dropExpired(dispatch.start(), dispatch.position());
      } else {
        runs.dropExpired(history.conversation(), history.after());
      }
    }
    for (Map.Entry<String, Long> peer : newest.entrySet()) {
      outlets.dropThrough(peer.getKey(), peer.getValue());
    }
  }
}
