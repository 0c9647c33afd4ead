package org.splicesig.federation.internal.store.jdbc;

import java.sql.SQLException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Consumer;
import org.splicesig.federation.internal.store.KeyOrder;
import org.splicesig.federation.internal.store.Routing;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.store.StoreLimits;

/**
 * Drops what has been kept long enough, a little in each transaction. Runs and receipts go in the
 * order in which they came, so a clock that steps back makes no hole in a conversation.
 */
final class Retention {
  static final long STEP_BYTES = 8 << 20;

  private static final int STEP_ROWS = 1000;

  /** How long ids outlive the bodies, and messages under a revoked key stay for inspection. */
  private static final Duration GRACE = Duration.ofDays(30);

  /** How long a peer has to send again what was set aside behind a revoked key. */
  private static final Duration SUPERSEDED = Duration.ofDays(1);

  private final Sql sql;
  private final InstantSource clock;
  private final PositionCounter positions;
  private final RunTable runs;
  private final OutletTable outlets;
  private final DispatchSweeper dispatches;
  private final InboxTable inbox;
  private final AuthorTable authors;
  private final SentIdTable sentIds;

  Retention(
      Sql sql,
      InstantSource clock,
      PositionCounter positions,
      RunTable runs,
      DispatchTable dispatches,
      OutletTable outlets,
      InboxTable inbox,
      AuthorTable authors,
      SentIdTable sentIds) {
    this.sentIds = sentIds;
    this.sql = sql;
    this.clock = clock;
    this.positions = positions;
    this.runs = runs;
    this.outlets = outlets;
    this.dispatches = new DispatchSweeper(sql, dispatches, outlets, runs);
    this.inbox = inbox;
    this.authors = authors;
  }

  /** Gives up the outboxes of origins that are no longer peers, and returns those. */
  List<String> abandonRemoved(Routing routing) throws SQLException {
    List<String> removed =
        outlets.withDispatches().stream().filter(peer -> !routing.isPeer(peer)).toList();
    for (String peer : removed) {
      dispatches.abandon(peer);
    }
    return removed;
  }

  /**
   * Does a part of what is due, and returns whether it did any.
   *
   * @param onDrop hears of messages that were set aside, and so were never read
   */
  boolean step(StoreLimits limits, KeyOrder keys, Consumer<Store.Dropped> onDrop)
      throws SQLException {
    long now = clock.millis();
    long bodies = limits.retain().map(retain -> now - retain.toMillis()).orElse(Long.MIN_VALUE);
    boolean did = dispatches.step(Math.max(bodies, now - limits.resend().toMillis()));
    did |= purge();
    for (String peer : inbox.peers()) {
      did |= inbox.drop(peer, InboxTable.State.PURGED, Long.MAX_VALUE, unused -> {});
      // What is set aside must not be what stops a link.
      boolean tight = inbox.bytes(peer) > limits.inboxBytes() / 2;
      did |=
          inbox.drop(
              peer,
              InboxTable.State.REVOKED,
              tight ? Long.MAX_VALUE : Math.max(bodies, now - GRACE.toMillis()),
              onDrop);
      boolean full = !did && inbox.bytes(peer) >= limits.inboxBytes();
      did |= inbox.releaseSuperseded(peer, full ? Long.MAX_VALUE : now - SUPERSEDED.toMillis());
      did |=
          limits.retain().isPresent()
              && inbox.drop(peer, InboxTable.State.UNKNOWN_KEY, bodies, onDrop);
    }
    if (limits.retain().isPresent()) {
      did |= dropRuns(bodies, keys);
      did |= dropReceipts(bodies - GRACE.toMillis());
    }
    return did;
  }

  private boolean purge() throws SQLException {
    AuthorTable.Purge purge = authors.nextPurge().orElse(null);
    if (purge == null) {
      return false;
    }
    long through =
        dueThrough(
            "SELECT position, 0, CASE WHEN author = ? THEN length(piece) END FROM run"
                + " WHERE position > ? ORDER BY position",
            1,
            purge.author(),
            purge.after());
    through = through == 0 ? purge.through() : Math.min(through, purge.through());
    runs.dropBy(purge.author(), purge.after(), through);
    authors.purged(purge.author(), through);
    if (through == purge.through()) {
      dropSequences(purge);
    }
    return true;
  }

  /**
   * Last, since runs take their evidence from them. One with a later message has come back since.
   */
  private void dropSequences(AuthorTable.Purge purge) throws SQLException {
    List<Long> ids =
        sql.list(
            row -> row.getLong(1),
            """
            WITH own AS (SELECT * FROM sequence WHERE origin = (SELECT origin FROM author WHERE id = ?))
            SELECT id FROM own WHERE conversation NOT IN (SELECT conversation FROM own
              JOIN block ON block.sequence = own.id WHERE last > ?)
            """,
            purge.author(),
            purge.through());
    for (long id : ids) {
      sql.update("DELETE FROM earlier WHERE sequence = ?", id);
      sql.update("DELETE FROM block WHERE sequence = ?", id);
      sql.update("DELETE FROM sequence WHERE id = ?", id);
    }
    sql.update("DELETE FROM absent WHERE sequence NOT IN (SELECT id FROM sequence)");
  }

  private boolean dropRuns(long before, KeyOrder keys) throws SQLException {
    long through =
        dueThrough(
            "SELECT position, at, length(piece) FROM run WHERE position > ? ORDER BY position",
            before,
            positions.expired());
    if (through > 0) {
      sentIds.keepAnswers(positions.expired(), through, keys);
      runs.expire(through);
    }
    return through > 0;
  }

  private boolean dropReceipts(long before) throws SQLException {
    long through =
        dueThrough(
            "SELECT position, coalesce(nullif(at, 0), ?), 0 FROM receipt ORDER BY position",
            before,
            before);
    return sql.update("DELETE FROM receipt WHERE position <= ?", through) > 0;
  }

  /** Reads rows of a position, a time and a size, and returns the last position to drop now. */
  private long dueThrough(String query, long before, Object... arguments) throws SQLException {
    long[] through = {0};
    var left = new PageBudget(STEP_ROWS, STEP_BYTES);
    sql.scan(
        row -> {
          if (row.getLong(2) >= before) {
            return false;
          }
          through[0] = row.getLong(1);
          return left.take(1, row.getLong(3));
        },
        query,
        arguments);
    return through[0];
  }
}
