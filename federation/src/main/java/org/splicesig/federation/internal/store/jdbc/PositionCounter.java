package org.splicesig.federation.internal.store.jdbc;

import java.sql.SQLException;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.splicesig.federation.model.Cursor;

/**
 * The counter that orders messages and news. A restored store issues some positions again, so each
 * opening starts an epoch with a random id, and a cursor names the epoch of its position.
 */
final class PositionCounter {
  private static final long UNREAD = -1;

  /** The positions from {@code first} up to {@code through} have this id. */
  private record Epoch(long first, long through, long id) {}

  private final Sql sql;
  private final RandomGenerator random;

  // What this transaction has read, and how far it has counted on.
  private long stored = UNREAD;
  private long issued;
  private @Nullable Epoch epoch;

  PositionCounter(Sql sql, RandomGenerator random) {
    this.sql = sql;
    this.random = random;
  }

  /** To be called as a transaction begins. */
  void forget() {
    stored = UNREAD;
    issued = 0;
    epoch = null;
  }

  /** To be called before one commits. */
  void flush() throws SQLException {
    if (issued > 0) {
      sql.queue("UPDATE counter SET position = ?", last());
    }
  }

  void startEpoch() throws SQLException {
    epoch = null;
    sql.update(
        "INSERT INTO epoch SELECT position + 1, ? FROM counter WHERE true"
            + " ON CONFLICT (first) DO UPDATE SET id = excluded.id",
        random.nextLong());
  }

  /** Issues {@code count} positions, and returns the last. */
  long advance(int count) throws SQLException {
    issued += count;
    return last();
  }

  long last() throws SQLException {
    if (stored == UNREAD) {
      stored = sql.number("SELECT position FROM counter");
    }
    return stored + issued;
  }

  long epoch(long position) throws SQLException {
    if (epoch == null || position < epoch.first || position > epoch.through) {
      epoch =
          sql.find(
                  row -> new Epoch(row.getLong(1), row.getLong(2), row.getLong(3)),
                  """
                  SELECT first, coalesce((SELECT min(first) - 1 FROM epoch WHERE first > ?1), ?2), id
                  FROM epoch WHERE first <= ?1 ORDER BY first DESC LIMIT 1
                  """,
                  position,
                  Long.MAX_VALUE)
              .orElse(new Epoch(position, position, 0));
    }
    return epoch.id;
  }

  Cursor cursor(long position, int stream) throws SQLException {
    return new Cursor(position, epoch(position), stream);
  }

  /** Returns whether this store, and not one that it has replaced, issued the cursor. */
  boolean issued(Cursor cursor) throws SQLException {
    return cursor.position() <= last() && cursor.epoch() == epoch(cursor.position());
  }

  /** Returns the position up to which every run has expired. */
  long expired() throws SQLException {
    return sql.number("SELECT expired FROM counter");
  }

  void expire(long through) throws SQLException {
    sql.update("UPDATE counter SET expired = ?", through);
  }
}
