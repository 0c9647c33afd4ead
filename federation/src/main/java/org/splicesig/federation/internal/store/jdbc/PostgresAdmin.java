package org.splicesig.federation.internal.store.jdbc;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.random.RandomGenerator;
import javax.sql.DataSource;

/** The transactions on a schema that are no node's. {@code PostgresStore} says what each does. */
public final class PostgresAdmin {
  /** Is given all the documents. */
  public interface WithDocuments {
    void accept(Map<String, String> documents) throws IOException;
  }

  private interface Work<T> {
    T run(Sql sql) throws SQLException, IOException;
  }

  private final PostgresSchema schema;
  private final RandomGenerator random;

  public PostgresAdmin(DataSource source, String schema, RandomGenerator random) {
    this.schema = new PostgresSchema(source, schema);
    this.random = random;
  }

  public void create(Optional<Path> from, Map<String, String> documents) throws IOException {
    transact(
        sql -> {
          if (!schema.migrate(sql)) {
            throw new SQLException("it holds a store already; nothing is overwritten");
          }
          if (from.isPresent()) {
            StoreCopier.fromFile(from.get(), sql, random);
          }
          write(sql, documents);
          return true;
        });
  }

  public String document(String name) throws IOException {
    return transact(
        sql -> {
          schema.enterToRead(sql);
          return sql.find(ownText(1), "SELECT text FROM document WHERE name = ?", name)
              .orElseThrow(() -> new SQLException("it has no " + name));
        });
  }

  public void changeDocuments(WithDocuments edit) throws IOException {
    transact(
        sql -> {
          schema.enterToWrite(sql, /* sync= */ true);
          Map<String, String> before = documents(sql);
          Map<String, String> after = new HashMap<>(before);
          edit.accept(after);
          if (!after.equals(before)) {
            write(
                sql,
                Maps.filterKeys(after, name -> !Objects.equals(after.get(name), before.get(name))));
            ChangeFeed.announceTrust(sql, random);
          }
          return true;
        });
  }

  public Map<String, String> backUp(Path file) throws IOException {
    return transact(
        sql -> {
          schema.enterToRead(sql);
          return copy(sql, file);
        });
  }

  public void moveTo(Path file, WithDocuments handover) throws IOException {
    transact(
        sql -> {
          schema.enterToWrite(sql, /* sync= */ true);
          long alive = LeaseTable.alive(sql);
          if (alive > 0) {
            throw new SQLException(
                "%s of its processes are running, or were in the last %s s; stop them all"
                    .formatted(alive, LeaseTable.LIFE.toSeconds()));
          }
          handover.accept(copy(sql, file));
          return sql.update("UPDATE splicesig SET version = -1");
        });
  }

  private Map<String, String> copy(Sql sql, Path file) throws SQLException, IOException {
    schema.requireNewest(sql);
    sql.script("SET LOCAL idle_in_transaction_session_timeout = 0"); // A large file syncs slowly.
    Map<String, String> documents = documents(sql);
    SqliteFiles.create(file, partial -> StoreCopier.toFile(sql, partial, random));
    return documents;
  }

  private static Map<String, String> documents(Sql sql) throws SQLException {
    return ImmutableMap.copyOf(
        sql.list(
            row -> Map.entry(row.getString(1), ownText(2).read(row)),
            "SELECT name, text FROM document"));
  }

  private static Sql.Row<String> ownText(int column) {
    return row -> Sql.blob(row, column).toStringUtf8();
  }

  private static void write(Sql sql, Map<String, String> documents) throws SQLException {
    for (Map.Entry<String, String> each : documents.entrySet()) {
      sql.update(
          "INSERT INTO document VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET text = excluded.text",
          each.getKey(),
          ByteString.copyFromUtf8(each.getValue()));
    }
  }

  private <T> T transact(Work<T> work) throws IOException {
    try (BorrowedConnection borrowed = schema.borrow(/* forTransaction= */ true, null)) {
      T result = work.run(borrowed.sql);
      borrowed.sql.flush();
      borrowed.sql.connection().commit();
      return result;
    } catch (SQLException e) {
      throw new IOException(schema + ": " + Backend.describe(e), e);
    }
  }
}
