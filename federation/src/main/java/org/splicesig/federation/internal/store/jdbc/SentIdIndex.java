package org.splicesig.federation.internal.store.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Finds the position of an id's receipt by its name. For the writing connection.
 *
 * <p>On SQLite new names wait in {@link RecentHashes}, whose log is the table of receipts itself.
 * Processes that share a store cannot each hold those, so there the receipts have a plain index.
 */
final class SentIdIndex {
  /**
   * 128 bits of SHA-256 over an id. It is short, since each lands on a page of the index at random.
   */
  record Name(long high, long low) {
    static Name of(String id) {
      return read(Hashing.sha256().hashBytes(id.getBytes(UTF_8)).asBytes());
    }

    private static Name read(byte[] bytes) {
      ByteBuffer halves = ByteBuffer.wrap(bytes);
      return new Name(halves.getLong(), halves.getLong());
    }

    byte[] toBytes() {
      return ByteBuffer.allocate(2 * Long.BYTES).putLong(high).putLong(low).array();
    }
  }

  private final Sql sql;
  private final RandomGenerator random;
  private final boolean holdsRecent;
  private @Nullable RecentHashes recent;

  SentIdIndex(Sql sql, RandomGenerator random) {
    this.sql = sql;
    this.random = random;
    holdsRecent = sql.dialect == Dialect.SQLITE;
  }

  private RecentHashes recent() throws SQLException {
    if (recent == null) {
      var read = new RecentHashes(sql, "receipt", this::insert, random.nextLong());
      sql.scan(
          row -> {
            Name name = Name.read(row.getBytes(1));
            read.recall(name.high, name.low, row.getLong(2));
            return true;
          },
          // What came before the index, by a migration or a copy, was put straight into it.
          "SELECT name, position FROM receipt WHERE position >= max(?, (SELECT first FROM receipt_log))",
          read.oldestNeeded());
      recent = read;
    }
    return recent;
  }

  /** Returns the positions of those names that have been used. A receipt may since have expired. */
  Map<Name, Long> positions(Collection<Name> names) throws SQLException {
    Map<Name, Long> found = new HashMap<>();
    sql.scanIn(
        row -> found.put(Name.read(row.getBytes(1)), row.getLong(2)),
        holdsRecent
            ? "SELECT name, position FROM (VALUES %s) CROSS JOIN receipt_index ON name = column1"
            : "SELECT name, position FROM receipt WHERE name IN (%s)",
        names.stream().sorted(Comparator.comparingLong(Name::high)).map(Name::toBytes).toList());
    for (Name name : holdsRecent ? names : List.<Name>of()) {
      long position = recent().get(name.high, name.low);
      if (position != HashPositions.NONE) {
        found.put(name, position);
      }
    }
    return found;
  }

  /** Notes a receipt that is being added. */
  void add(Name name, long position) throws SQLException {
    if (holdsRecent) {
      recent().add(name.high, name.low, position);
    }
  }

  /** To be called before a commit. */
  void flush() throws SQLException {
    if (recent != null) {
      recent.makeRoom();
    }
  }

  void maintain() throws SQLException {
    if (recent != null) {
      recent.maintain();
    }
  }

  /** Indexes receipts that have been copied into an empty store. */
  void indexCopied() throws SQLException {
    sql.update("INSERT INTO receipt_index SELECT name, position FROM receipt");
    sql.update("UPDATE receipt_log SET first = (SELECT position + 1 FROM counter)");
  }

  private void insert(List<HashPositions.Entry> sorted) throws SQLException {
    // The schema takes a name out of the index with its receipt, so none may come in after that.
    long oldest = sql.number("SELECT coalesce(min(position), ?) FROM receipt", Long.MAX_VALUE);
    sql.insertAll(
        "INSERT INTO receipt_index VALUES %s ON CONFLICT (name) DO UPDATE SET position = excluded.position",
        sorted.stream()
            .filter(each -> each.position() >= oldest)
            .map(
                each -> new Object[] {new Name(each.high(), each.low()).toBytes(), each.position()})
            .toList());
  }
}
