package org.splicesig.federation.internal.store.jdbc;

import com.google.protobuf.ByteString;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import org.splicesig.federation.internal.store.Outboxes;
import org.splicesig.federation.internal.wire.BatchId;
import org.splicesig.federation.internal.wire.Bundles;
import org.splicesig.federation.internal.wire.OutboxPlace;

/** Reads one page of a peer's outbox, from the runs that its dispatches stand for. */
final class OutboxReader {
  private static final int PAGE_BYTES = 1 << 20;

  private static final String RUNS =
      "SELECT position, count, root, audience NOT NULL, piece FROM run WHERE position > ?1 AND ";

  private final Tables tables;
  private final String peer;
  private final PageBudget budget;
  private final RootSignatureTable.Reader roots;
  private final List<Outboxes.Queued> queued = new ArrayList<>();
  private OutboxPlace place;
  private boolean full;

  OutboxReader(Tables tables, String peer, OutboxPlace after, boolean singly) {
    this.tables = tables;
    this.peer = peer;
    place = after;
    budget = new PageBudget(singly ? 1 : Bundles.MAX_MESSAGES, PAGE_BYTES);
    roots = tables.roots.reader();
  }

  Outboxes.Page read() throws SQLException {
    OutletTable.Outlet outlet = tables.outlets.get(peer);
    if (place.through() < outlet.head()) {
      long from = Math.max(place.through(), outlet.quiet());
      long through = tables.dispatches.stepOn(from, outlet.head());
      tables.dispatches.scan(
          peer,
          OutboxPlace.after(from),
          through,
          dispatch -> {
            read(dispatch, tables.positions.epoch(dispatch.position()) ^ outlet.salt());
            return !full;
          });
      place = full ? place : OutboxPlace.after(through);
    }
    return new Outboxes.Page(queued, place);
  }

  private void read(DispatchTable.Dispatch dispatch, long tag) throws SQLException {
    DispatchTable.Stretch history = dispatch.history();
    long position = dispatch.position();
    if (dispatch.hasBundle()) {
      ByteString bundle = tables.dispatches.bundle(dispatch);
      int from = (int) Math.max(0, place.through() - dispatch.start());
      var end = new BatchId(OutboxPlace.after(position), tag);
      boolean isOwn = dispatch.ownKey() != null;
      add(
          new Outboxes.Queued(
              end, Outboxes.Source.COPIED, isOwn, bundle, null, from, dispatch.count()),
          0);
    } else if (history == null) {
      var source = dispatch.ownKey() == null ? Outboxes.Source.PASSED_ON : Outboxes.Source.SENT;
      long after = Math.max(place.through(), dispatch.start());
      tables.sql.scan(
          row ->
              addRun(
                  row, source, after, position, last -> new BatchId(OutboxPlace.after(last), tag)),
          RUNS + "position <= ?2 ORDER BY position",
          after,
          position);
    } else {
      long after = Math.max(history.after(), place.position() == position ? place.within() : 0);
      tables.sql.scan(
          row ->
              addRun(
                  row,
                  Outboxes.Source.PASSED_ON,
                  after,
                  history.through(),
                  last -> new BatchId(new OutboxPlace(position - 1, last), tag)),
          RUNS + "conversation = ?2 ORDER BY position",
          after,
          history.conversation());
    }
  }

  /** Adds what a run has between two positions, and returns whether to read another. */
  private boolean addRun(
      ResultSet row, Outboxes.Source source, long after, long through, LongFunction<BatchId> ids)
      throws SQLException {
    long start = row.getLong(1) - row.getInt(2);
    long last = Math.min(row.getLong(1), through);
    if (last <= Math.max(start, after)) {
      return false;
    }
    boolean hasNewRoot = roots.isNew(row.getLong(3));
    ByteString root = roots.get(row.getLong(3));
    add(
        new Outboxes.Queued(
            ids.apply(last),
            source,
            row.getBoolean(4),
            Sql.blob(row, 5),
            root,
            (int) Math.max(0, after - start),
            (int) (last - start)),
        hasNewRoot ? root.size() : 0);
    return !full;
  }

  private void add(Outboxes.Queued next, int rootBytes) {
    queued.add(next);
    place = next.end().end();
    full = !budget.take(next.to() - next.from(), next.bundle().size() + rootBytes);
  }
}
