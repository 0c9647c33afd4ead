package org.splicesig.federation.internal.store.jdbc;

import java.sql.SQLException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Consumer;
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
  private final OutboxTable outbox;
  private final InboxTable inbox;
  private final ConversationTable conversations;

  Retention(
      Sql sql,
      InstantSource clock,
      OutboxTable outbox,
      InboxTable inbox,
      ConversationTable conversations) {
    this.conversations = conversations;
    this.sql = sql;
    this.clock = clock;
    this.outbox = outbox;
    this.inbox = inbox;
  }

  /**
   * Does a part of what is due, and returns whether it did any.
   *
   * @param onDrop hears of messages that were set aside, and so were never read
   */
  boolean step(StoreLimits limits, Consumer<Store.Dropped> onDrop) throws SQLException {
    long now = clock.millis();
    long bodies = limits.retain().map(retain -> now - retain.toMillis()).orElse(Long.MIN_VALUE);
    boolean did = false;
    for (String peer : outbox.peers()) {
      did |=
          outbox.trim(
              peer, limits.outboxBytes(), Math.max(bodies, now - limits.resend().toMillis()));
    }
    for (String peer : inbox.peers()) {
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
      did |= dropRuns(bodies);
      did |= dropReceipts(bodies - GRACE.toMillis());
      did |= dropRoots();
    }
    return did;
  }

  private boolean dropRuns(long before) throws SQLException {
    long through =
        dueThrough("SELECT position, at, length(piece) FROM run ORDER BY position", before);
    List<String> shortened =
        sql.list(
            row -> Sql.blob(row, 1).toStringUtf8(),
            """
        UPDATE conversation SET expired = gone.last
        FROM (SELECT conversation, max(position) AS last FROM run NOT INDEXED
              WHERE position <= ? GROUP BY conversation) AS gone
        WHERE name = gone.conversation RETURNING name
        """,
            through);
    int runs = sql.update("DELETE FROM run WHERE position <= ?", through);
    for (String conversation : shortened) {
      conversations.forgetIfEmpty(conversation);
    }
    return runs > 0;
  }

  private boolean dropReceipts(long before) throws SQLException {
    long through = dueThrough("SELECT position, at, 0 FROM receipt ORDER BY position", before);
    return sql.update("DELETE FROM receipt WHERE position <= ?", through) > 0;
  }

  /** Reads rows of a position, a time and a size, and returns the last position to drop now. */
  private long dueThrough(String query, long before) throws SQLException {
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
        query);
    return through[0];
  }

  private boolean dropRoots() throws SQLException {
    return sql.update(
            """
            DELETE FROM root WHERE id IN (SELECT id FROM root WHERE used < min(
              coalesce((SELECT min(position) FROM run), ?1),
              coalesce((SELECT min(position) FROM receipt), ?1)) LIMIT ?2)
            """,
            Long.MAX_VALUE,
            STEP_ROWS)
        > 0;
  }
}
