package org.splicesig.federation.internal.store.jdbc;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.primitives.ImmutableIntArray;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One connection and its prepared statements. No result stays open. */
final class Sql implements AutoCloseable {
  /** How many rows a server sends at a time for a {@link #scan}. Each may have a megabyte. */
  private static final int SCAN_ROWS = 32;

  /** How many keys one statement of {@link #scanIn} has. */
  static final int KEYS = 64;

  interface Row<T> {
    T read(ResultSet row) throws SQLException;
  }

  private record Prepared(PreparedStatement statement, @Nullable ImmutableIntArray order) {}

  final Dialect dialect;
  private Connection connection;
  private final Map<String, Prepared> prepared = new HashMap<>();

  /** The statements that have rows from {@link #queue}, in the order of their first. */
  private final Set<PreparedStatement> queued = new LinkedHashSet<>();

  private long flushes;

  private record Counter(String sql, long id) {}

  /** What {@link #count} has still to add. */
  private final Map<Counter, Long> counted = new LinkedHashMap<>();

  Sql(Connection connection) {
    this(connection, Dialect.SQLITE);
  }

  Sql(Connection connection, Dialect dialect) {
    this.connection = connection;
    this.dialect = dialect;
  }

  Connection connection() {
    return connection;
  }

  /** Goes on with another connection from a pool, once the last has been closed. */
  void moveTo(Connection next) {
    connection = next;
    prepared.clear();
    queued.clear();
    counted.clear();
  }

  void closeStatements() throws SQLException {
    for (Prepared each : prepared.values()) {
      each.statement.close();
    }
  }

  /** Runs statements that are not worth keeping, or that act as they are prepared. */
  void script(String statements) throws SQLException {
    flush();
    try (var statement = connection.createStatement()) {
      statement.executeUpdate(statements);
    }
  }

  int update(String sql, @Nullable Object... arguments) throws SQLException {
    flush();
    PreparedStatement statement = bind(sql, arguments);
    int changed = statement.executeUpdate();
    statement.clearParameters();
    return changed;
  }

  /**
   * Runs an update before the next statement that is not queued. A server is sent all the rows of
   * one statement at once, so the order among different queued statements must not matter.
   */
  void queue(String sql, @Nullable Object... arguments) throws SQLException {
    PreparedStatement statement = bind(sql, arguments);
    if (dialect == Dialect.SQLITE) {
      statement.executeUpdate();
      statement.clearParameters();
    } else {
      statement.addBatch();
      queued.add(statement);
    }
  }

  /** Queues a statement with {@code VALUES %s} for each of some rows, or for many at a time. */
  void insertAll(String sql, List<? extends @Nullable Object[]> rows) throws SQLException {
    if (rows.isEmpty()) {
      return;
    }
    int width = rows.get(0).length;
    String row = "(?" + ", ?".repeat(width - 1) + ")";
    int done = 0;
    // A server's driver joins the rows itself.
    if (dialect == Dialect.SQLITE && rows.size() >= KEYS) {
      // A failure ends the transaction anyway. Told so, SQLite keeps no copy of each page to undo
      // with.
      String many =
          sql.replace("INSERT", "INSERT OR FAIL").formatted(row + (", " + row).repeat(KEYS - 1));
      @Nullable Object[] values = new Object[KEYS * width];
      for (; done + KEYS <= rows.size(); done += KEYS) {
        for (int i = 0; i < KEYS; i++) {
          System.arraycopy(rows.get(done + i), 0, values, i * width, width);
        }
        queue(many, values);
      }
    }
    String one = sql.replace("%s", row);
    for (@Nullable Object[] values : rows.subList(done, rows.size())) {
      queue(one, values);
    }
  }

  /** Queues an update that takes an amount and an id. Those for one id become one, of their sum. */
  void count(String sql, long amount, long id) {
    counted.merge(new Counter(sql, id), amount, Long::sum);
  }

  /** Returns a count that stays the same for as long as statements are only queued. */
  long flushes() {
    return flushes;
  }

  /** Runs what is queued. To be called before a commit. */
  void flush() throws SQLException {
    flushes++;
    for (Map.Entry<Counter, Long> each : counted.entrySet()) {
      queue(each.getKey().sql, each.getValue(), each.getKey().id);
    }
    counted.clear();
    for (PreparedStatement statement : queued) {
      statement.executeBatch();
    }
    queued.clear();
  }

  /** Gives rows to {@code more} until it returns false. */
  void scan(Row<Boolean> more, String sql, @Nullable Object... arguments) throws SQLException {
    read(SCAN_ROWS, more, sql, arguments);
  }

  /**
   * Gives every row to {@code each}, of a statement whose only parameters are {@code IN (%s)} or
   * {@code VALUES %s}.
   */
  void scanIn(Row<?> each, String sql, List<?> keys) throws SQLException {
    String many = keys.size() > 1 ? sql.formatted("(?)" + ", (?)".repeat(KEYS - 1)) : "";
    for (List<?> some : Lists.partition(keys, KEYS)) {
      // Padded, so that there are only two statements to prepare.
      Object[] padded = Arrays.copyOf(some.toArray(), some.size() == 1 ? 1 : KEYS);
      Arrays.fill(padded, some.size(), padded.length, padded[0]);
      List<?> unused = list(each, some.size() == 1 ? sql.formatted("(?)") : many, padded);
    }
  }

  <T> List<T> list(Row<T> reader, String sql, @Nullable Object... arguments) throws SQLException {
    List<T> all = new ArrayList<>();
    read(0, row -> all.add(reader.read(row)), sql, arguments);
    return all;
  }

  /** For a query that gives one row at most. */
  <T> Optional<T> find(Row<T> reader, String sql, @Nullable Object... arguments)
      throws SQLException {
    return Optional.ofNullable(Iterables.getOnlyElement(list(reader, sql, arguments), null));
  }

  /** Returns the one number that a query gives: 1 for true, and 0 for false, null or no row. */
  long number(String sql, @Nullable Object... arguments) throws SQLException {
    return find(row -> number(row, 1), sql, arguments).orElse(0L);
  }

  /** Reads a column in which SQLite has a number where PostgreSQL may have a boolean. */
  static long number(ResultSet row, int column) throws SQLException {
    Object value = row.getObject(column);
    return value instanceof Number number
        ? number.longValue()
        : Objects.equals(value, true) ? 1 : 0;
  }

  private void read(int rowsAtOnce, Row<Boolean> more, String sql, @Nullable Object[] arguments)
      throws SQLException {
    flush();
    PreparedStatement statement = bind(sql, arguments);
    statement.setFetchSize(rowsAtOnce);
    // A query that opens with settings has its rows last.
    for (boolean hasRows = statement.execute(); !hasRows; hasRows = statement.getMoreResults()) {
      checkState(statement.getUpdateCount() >= 0, "not a query: %s", sql);
    }
    try (ResultSet rows = statement.getResultSet()) {
      boolean wanted = true;
      while (wanted && rows.next()) {
        wanted = more.read(rows);
      }
    }
    statement.clearParameters();
  }

  private PreparedStatement bind(String sql, @Nullable Object[] arguments) throws SQLException {
    Prepared ready = prepared.get(sql);
    if (ready == null) {
      Dialect.Spelling spelling = dialect.spell(sql);
      ready = new Prepared(connection.prepareStatement(spelling.text()), spelling.order());
      prepared.put(sql, ready);
    }
    ImmutableIntArray order = ready.order;
    for (int i = 0; i < (order == null ? arguments.length : order.length()); i++) {
      ready.statement.setObject(i + 1, stored(arguments[order == null ? i : order.get(i)]));
    }
    return ready.statement;
  }

  /** The tables have bytes, text and 64-bit numbers. */
  private @Nullable Object stored(@Nullable Object value) {
    if (value instanceof ByteString bytes) {
      return bytes.toByteArray();
    } else if (value instanceof Boolean flag) {
      return flag ? 1L : 0L;
    } else if (value instanceof String text && dialect == Dialect.POSTGRES) {
      return text.replace('\0', '\uFFFD'); // A peer can send a NUL, which would fail the statement.
    }
    return value instanceof Integer number ? (Object) number.longValue() : value;
  }

  static ByteString blob(ResultSet row, int column) throws SQLException {
    return UnsafeByteOperations.unsafeWrap(row.getBytes(column));
  }

  /** A conversation's name is kept as bytes, since neither database's text can have a NUL. */
  static ByteString name(String name) {
    return ByteString.copyFromUtf8(name);
  }

  /** Returns what sorts after every name with this prefix: no byte of UTF-8 is as high. */
  static ByteString pastAll(String prefix) {
    return name(prefix).concat(ByteString.copyFrom(new byte[] {(byte) 0xFF}));
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
