package org.splicesig.federation.internal.store.jdbc;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** How much of the store each origin's published messages take, and which are to be purged. */
final class AuthorTable {
  /** An author's runs after one position and up to another are to go. */
  record Purge(long author, long after, long through) {}

  private final Sql sql;

  /** No row is ever deleted, and only peers have one. */
  private final Map<String, Long> ids = new HashMap<>();

  AuthorTable(Sql sql) {
    this.sql = sql;
  }

  /** Adds to an origin's bytes, and returns its id. The schema takes them off again. */
  long charge(String origin, long bytes) throws SQLException {
    Long id = ids.get(origin);
    if (id == null) {
      sql.update("INSERT INTO author (origin) VALUES (?) ON CONFLICT DO NOTHING", origin);
      id = sql.number("SELECT id FROM author WHERE origin = ?", origin);
      ids.put(origin, id);
    }
    sql.count("UPDATE author SET bytes = bytes + ? WHERE id = ?", bytes, id);
    return id;
  }

  long bytes(String origin) throws SQLException {
    return sql.number("SELECT bytes FROM author WHERE origin = ?", origin);
  }

  void startPurge(String origin, long through) throws SQLException {
    sql.update(
        "UPDATE author SET purge_after = 0, purge_through = ? WHERE origin = ?", through, origin);
  }

  Optional<Purge> nextPurge() throws SQLException {
    return sql.find(
        row -> new Purge(row.getLong(1), row.getLong(2), row.getLong(3)),
        "SELECT id, purge_after, purge_through FROM author"
            + " WHERE purge_after < purge_through AND bytes > 0 LIMIT 1");
  }

  void purged(long author, long through) throws SQLException {
    sql.update("UPDATE author SET purge_after = ? WHERE id = ?", through, author);
  }
}
