package org.splicesig.federation.internal.store.jdbc;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * One store's schema in a PostgreSQL database: how it is made and migrated, and how a transaction
 * enters it. Nothing is set for longer than a transaction, so the connections can be a host's own,
 * and can pass through a pooler.
 */
final class PostgresSchema {
  /** Script n takes a schema from version n to n + 1. A released script never changes. */
  private static final List<String> SCRIPTS = List.of(Schema.script("postgres-1.sql"));

  /**
   * What a writer finds once it has the turn.
   *
   * @param lastChange the tag of the newest change
   * @param isSameServer whether the last write was to these very tables, in this run of the server
   */
  record Turn(long lastChange, boolean isSameServer) {}

  final String name;
  private final DataSource source;

  /** The advisory lock that is the turn to write. */
  private final long lock;

  PostgresSchema(DataSource source, String name) {
    checkArgument(
        name.matches("[a-z_][a-z0-9_]{0,62}"),
        "a schema's name must be 1 to 63 of a-z 0-9 _, and not start with a digit");
    this.source = source;
    this.name = '"' + name + '"';
    lock = Hashing.sha256().hashString("splicesig " + name, UTF_8).asLong();
  }

  /** Returns a connection from the pool, which closing gives back. */
  BorrowedConnection borrow(boolean forTransaction, @Nullable Sql earlier) throws SQLException {
    return new BorrowedConnection(source, forTransaction, earlier);
  }

  /** Starts a transaction that sees one instant. */
  void enterToRead(Sql sql) throws SQLException {
    requireVersion(
        sql.number(
            "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY; SELECT %s.enter('%<s')"
                .formatted(name)));
  }

  /** Starts a transaction, and waits until no other process writes. */
  Turn enterToWrite(Sql sql, boolean sync) throws SQLException {
    return sql.find(
            row -> {
              requireVersion(row.getLong(1));
              return new Turn(row.getLong(2), row.getBoolean(3));
            },
            "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SELECT * FROM %s.take_turn('%<s', ?, ? = 1)"
                .formatted(name),
            lock,
            sync)
        .orElseThrow();
  }

  private static void requireVersion(long version) throws SQLException {
    if (version < 0) {
      throw new SQLException("the store has been moved out of it, by 'splicesig store copy'");
    } else if (version > SCRIPTS.size()) {
      throw new SQLException(
          "a later release wrote it: it has version %s, and this release reads up to %s"
              .formatted(version, SCRIPTS.size()));
    }
  }

  /** Throws unless the tables are those that this release makes. */
  void requireNewest(Sql sql) throws SQLException {
    if (version(sql) < SCRIPTS.size()) {
      throw new SQLException("an earlier release wrote it; start a node of this one on it first");
    }
  }

  /** Makes the tables, or brings them up to date. Of processes that start at once, one does it. */
  void migrate() throws SQLException {
    try (BorrowedConnection borrowed = borrow(/* forTransaction= */ true, null)) {
      Sql sql = borrowed.sql;
      // So that a start does not wait for the turn without the means to end a stalled writer.
      if (version(sql) != SCRIPTS.size()) {
        sql.connection().rollback();
        migrate(sql);
      }
      sql.connection().commit();
    }
  }

  /** Does that as the start of a transaction, and returns whether there were no tables. */
  boolean migrate(Sql sql) throws SQLException {
    sql.connection().setNetworkTimeout(Runnable::run, 0);
    sql.number(
        "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SET LOCAL search_path = %s; SET LOCAL idle_in_transaction_session_timeout = '60s'; SELECT 1 FROM pg_advisory_xact_lock(?)"
            .formatted(name),
        lock);
    int version = version(sql);
    // A role that may not make schemas can have been given an empty one.
    if (sql.number("SELECT 1 FROM pg_namespace WHERE '\"' || nspname || '\"' = ?", name) == 0) {
      sql.script("CREATE SCHEMA " + name);
    }
    for (String script : SCRIPTS.subList(version, SCRIPTS.size())) {
      sql.script(script);
    }
    sql.update("UPDATE splicesig SET version = ?", SCRIPTS.size());
    return version == 0;
  }

  private int version(Sql sql) throws SQLException {
    List<String> tables =
        sql.list(
            row -> row.getString(1),
            "SELECT tablename FROM pg_tables WHERE '\"' || schemaname || '\"' = ?",
            name);
    if (tables.isEmpty()) {
      return 0;
    } else if (!tables.contains("splicesig")) {
      throw new SQLException("the schema has tables that are not a node's");
    }
    long version = sql.number("SELECT version FROM " + name + ".splicesig");
    requireVersion(version);
    return (int) version;
  }

  @Override
  public String toString() {
    return "the database's schema " + name;
  }
}
