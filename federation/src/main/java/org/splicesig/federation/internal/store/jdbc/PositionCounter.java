package org.splicesig.federation.internal.store.jdbc;

import java.sql.SQLException;
import java.util.random.RandomGenerator;
import org.splicesig.federation.model.Cursor;

/**
 * The counter that orders messages and news. A restored store issues some positions again, so each
 * opening starts an epoch with a random id, and a cursor names the epoch of its position.
 */
final class PositionCounter {
  private final Sql sql;
  private final RandomGenerator random;

  PositionCounter(Sql sql, RandomGenerator random) {
    this.sql = sql;
    this.random = random;
  }

  void startEpoch() throws SQLException {
    sql.update("REPLACE INTO epoch SELECT position + 1, ? FROM counter", random.nextLong());
  }

  /** Issues {@code count} positions, and returns the last. */
  long advance(int count) throws SQLException {
    return sql.number("UPDATE counter SET position = position + ? RETURNING position", count);
  }

  long last() throws SQLException {
    return sql.number("SELECT position FROM counter");
  }

  long epoch(long position) throws SQLException {
    return sql.number(
        "SELECT id FROM epoch WHERE first <= ? ORDER BY first DESC LIMIT 1", position);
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
