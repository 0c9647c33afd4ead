package org.splicesig.federation.internal.store.jdbc;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Copies every row between an SQLite file and a schema in PostgreSQL, whose tables and columns have
 * the same names. The target's triggers are off meanwhile, since what they keep is copied too.
 */
final class StoreCopier {
  private static final int ROWS_AT_ONCE = 4096;
  private static final int BYTES_AT_ONCE = 8 << 20;

  private final Sql file;
  private final Sql server;

  private StoreCopier(Sql file, Sql server) {
    this.file = file;
    this.server = server;
  }

  /** Fills a schema that the transaction has just made. */
  static void fromFile(Path from, Sql server, RandomGenerator random) throws IOException {
    if (!Files.isRegularFile(from)) {
      throw new NoSuchFileException(from.toString());
    }
    withFile(
        from,
        random,
        tables -> {
          tables.identities.index(); // Only SQLite has the log.
          new StoreCopier(tables.sql, server).copyToServer();
        });
  }

  /** Fills an empty file. */
  static void toFile(Sql server, Path to, RandomGenerator random) throws IOException {
    try {
      withFile(
          to,
          random,
          tables -> {
            new StoreCopier(tables.sql, server).copyToFile();
            tables.sentIdIndex.indexCopied();
          });
    } finally {
      Files.deleteIfExists(SqliteFiles.lockOf(to));
    }
  }

  private static void withFile(Path path, RandomGenerator random, Database.Change work)
      throws IOException {
    var backend = new SqliteBackend(SqliteFiles.open(path), InstantSource.system(), random);
    try {
      backend.transact(
          /* sync= */ true,
          new Changes(),
          tables -> {
            work.run(tables);
            return true;
          });
    } catch (SQLException e) {
      throw new IOException("the store cannot be copied: " + Backend.describe(e), e);
    } finally {
      backend.close();
    }
  }

  private void copyToServer() throws SQLException {
    for (String table : tables("")) {
      server.script("ALTER TABLE " + table + " DISABLE TRIGGER USER");
      copy(table, file, server);
      server.script("ALTER TABLE " + table + " ENABLE TRIGGER USER; ANALYZE " + table);
    }
    // An id that a deleted row had must not be given again.
    for (String table :
        server.list(
            row -> row.getString(1),
            "SELECT table_name FROM information_schema.columns WHERE table_schema = current_schema() AND is_identity = 'YES'")) {
      long last =
          Math.max(
              file.number("SELECT max(id) FROM " + table),
              file.number("SELECT seq FROM sqlite_sequence WHERE name = ?", table));
      server.number("SELECT setval(pg_get_serial_sequence(?, 'id'), ?, false)", table, last + 1);
    }
  }

  private void copyToFile() throws SQLException {
    List<Map.Entry<String, String>> triggers =
        file.list(
            row -> Map.entry(row.getString(1), row.getString(2)),
            "SELECT name, sql FROM sqlite_schema WHERE type = 'trigger' ORDER BY rowid");
    for (Map.Entry<String, String> trigger : triggers) {
      file.script("DROP TRIGGER " + trigger.getKey());
    }
    for (String table : tables("")) {
      copy(table, server, file);
    }
    for (Map.Entry<String, String> trigger : triggers) {
      file.script(trigger.getValue());
    }
    file.update("DELETE FROM sqlite_sequence");
    for (String table : tables("AUTOINCREMENT")) {
      long next = server.number("SELECT last_value FROM " + table + "_id_seq");
      file.update("INSERT INTO sqlite_sequence VALUES (?, ?)", table, next);
    }
  }

  /** Returns the tables that both have, and whose definition in the file has a word. */
  private List<String> tables(String word) throws SQLException {
    return file.list(
        row -> row.getString(1),
        "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN"
            + " ('sqlite_sequence', 'identity_log', 'index_progress', 'receipt_index', 'receipt_log')"
            + " AND name NOT LIKE 'sqlite_stat%' AND sql LIKE '%' || ? || '%'",
        word);
  }

  private void copy(String table, Sql from, Sql to) throws SQLException {
    List<String> names =
        file.list(row -> row.getString(1), "SELECT name FROM pragma_table_info(?)", table);
    String columns = String.join(", ", names);
    String insert =
        "INSERT INTO %s (%s) VALUES (?%s)"
            .formatted(table, columns, ", ?".repeat(names.size() - 1));
    to.update("DELETE FROM " + table);
    PageBudget[] left = {new PageBudget(ROWS_AT_ONCE, BYTES_AT_ONCE)};
    from.scan(
        row -> {
          @Nullable Object[] values = new Object[names.size()];
          long bytes = 0;
          for (int i = 0; i < values.length; i++) {
            Object value = row.getObject(i + 1);
            values[i] = value;
            bytes += value instanceof byte[] blob ? blob.length : 0;
          }
          to.queue(insert, values);
          if (!left[0].take(1, bytes)) {
            to.flush();
            left[0] = new PageBudget(ROWS_AT_ONCE, BYTES_AT_ONCE);
          }
          return true;
        },
        "SELECT %s FROM %s".formatted(columns, table));
    to.flush();
  }
}
