package org.splicesig.federation.internal.store.jdbc;

import com.google.common.collect.Iterables;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One connection and its prepared statements. No result stays open, or the log would grow. */
final class Sql implements AutoCloseable {
  interface Row<T> {
    T read(ResultSet row) throws SQLException;
  }

  final Connection connection;
  private final Map<String, PreparedStatement> prepared = new HashMap<>();

  Sql(Connection connection) {
    this.connection = connection;
  }

  /** Runs statements that are not worth keeping, or that act as they are prepared. */
  void script(String statements) throws SQLException {
    try (var statement = connection.createStatement()) {
      statement.executeUpdate(statements);
    }
  }

  int update(String sql, @Nullable Object... arguments) throws SQLException {
    PreparedStatement statement = bind(sql, arguments);
    int changed = statement.executeUpdate();
    statement.clearParameters();
    return changed;
  }

  /** Gives rows to {@code more} until it returns false. */
  void scan(Row<Boolean> more, String sql, @Nullable Object... arguments) throws SQLException {
    PreparedStatement statement = bind(sql, arguments);
    try (ResultSet rows = statement.executeQuery()) {
      boolean wanted = true;
      while (wanted && rows.next()) {
        wanted = more.read(rows);
      }
    }
    statement.clearParameters();
  }

  <T> List<T> list(Row<T> reader, String sql, @Nullable Object... arguments) throws SQLException {
    List<T> all = new ArrayList<>();
    scan(row -> all.add(reader.read(row)), sql, arguments);
    return all;
  }

  /** For a query that gives one row at most. */
  <T> Optional<T> find(Row<T> reader, String sql, @Nullable Object... arguments)
      throws SQLException {
    return Optional.ofNullable(Iterables.getOnlyElement(list(reader, sql, arguments), null));
  }

  /** Returns the one number that a query gives; 0 for no row, or for null. */
  long number(String sql, @Nullable Object... arguments) throws SQLException {
    return find(row -> row.getLong(1), sql, arguments).orElse(0L);
  }

  private PreparedStatement bind(String sql, @Nullable Object[] arguments) throws SQLException {
    PreparedStatement statement = prepared.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      prepared.put(sql, statement);
    }
    for (int i = 0; i < arguments.length; i++) {
      Object value = arguments[i];
      statement.setObject(i + 1, value instanceof ByteString bytes ? bytes.toByteArray() : value);
    }
    return statement;
  }

  static ByteString blob(ResultSet row, int column) throws SQLException {
    return UnsafeByteOperations.unsafeWrap(row.getBytes(column));
  }

  /** A conversation's name is kept as bytes, since SQLite's text ends at a NUL. */
  static ByteString name(String name) {
    return ByteString.copyFromUtf8(name);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  /** Returns what sorts after every name with this prefix: no byte of UTF-8 is as high. */
  static ByteString pastAll(String prefix) {
    return name(prefix).concat(ByteString.copyFrom(new byte[] {(byte) 0xFF}));
  }
}
