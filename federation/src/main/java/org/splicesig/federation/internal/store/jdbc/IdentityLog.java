package org.splicesig.federation.internal.store.jdbc;

import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.splicesig.federation.internal.store.jdbc.IdentityTable.Identity;

/**
 * The newest identities of an SQLite store, as {@link RecentHashes} with a log whose rows each have
 * a stretch of positions. For the writing connection.
 */
final class IdentityLog {
  private final Sql sql;
  private final RecentHashes recent;

  /** These have consecutive positions up to {@link #last}, and are to be one row. */
  private final List<Identity> unwritten = new ArrayList<>();

  private long last;

  IdentityLog(Sql sql, RecentHashes.Index index, long seed) throws SQLException {
    this.sql = sql;
    recent = new RecentHashes(sql, "identity", index, seed);
    sql.scan(
        row -> {
          long end = row.getLong(2);
          for (ByteBuffer bytes = ByteBuffer.wrap(row.getBytes(1)); bytes.hasRemaining(); ) {
            Identity next = Identity.read(bytes);
            // Version 1 of the store logged no positions, so those are 0.
            recent.recall(
                next.high(), next.low(), Math.max(0, end - bytes.remaining() / Identity.BYTES));
          }
          return true;
        },
        "SELECT identities, last FROM identity_log");
  }

  /**
   * Returns the position of an identity that is not in the index yet, or {@link
   * HashPositions#NONE}.
   */
  long get(Identity identity) {
    return recent.get(identity.high(), identity.low());
  }

  /** Adds those of the messages that have consecutive positions up to {@code end}. */
  void add(List<Identity> identities, long end) throws SQLException {
    long position = end - identities.size();
    if (position != last) {
      write();
    }
    for (Identity identity : identities) {
      recent.add(identity.high(), identity.low(), ++position);
    }
    unwritten.addAll(identities);
    last = end;
  }

  private void write() throws SQLException {
    if (!unwritten.isEmpty()) {
      ByteBuffer bytes = ByteBuffer.allocate(unwritten.size() * Identity.BYTES);
      unwritten.forEach(identity -> bytes.putLong(identity.high()).putLong(identity.low()));
      unwritten.clear();
      sql.queue("INSERT INTO identity_log VALUES (?, ?)", bytes.array(), last);
    }
  }

  /** Writes what has been added. To be called before the log is read, and before a commit. */
  void flush() throws SQLException {
    write();
    if (recent.makeRoom()) {
      trim();
    }
  }

  void maintain() throws SQLException {
    if (recent.maintain()) {
      trim();
    }
  }

  /** Moves the whole log into the index. */
  void indexAll() throws SQLException {
    recent.indexDownTo(0);
    unwritten.clear();
    sql.update("DELETE FROM identity_log");
  }

  private void trim() throws SQLException {
    sql.update(
        "DELETE FROM identity_log WHERE rowid < (SELECT rowid FROM identity_log WHERE coalesce(last, 0) >= ? ORDER BY rowid LIMIT 1)",
        recent.oldestNeeded());
  }
}
