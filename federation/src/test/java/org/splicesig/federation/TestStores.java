package org.splicesig.federation;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.splicesig.federation.internal.store.jdbc.StoreFile;

/** The stores of one test's nodes, by origin, and ways to look behind them. */
interface TestStores {
  enum Kind {
    SQLITE,
    POSTGRES;

    TestStores in(Path dir) {
      return this == SQLITE ? new InFiles(dir) : new InSchemas();
    }
  }

  /** Returns both, unless {@code -Ddatabase} names one. */
  static List<Kind> kinds() {
    String only = System.getProperty("database");
    return only == null ? List.of(Kind.values()) : List.of(Kind.valueOf(only));
  }

  NodeBuilder keep(String origin, NodeBuilder node);

  /** Returns all that a store has, a byte to a character. */
  String text(String origin) throws IOException;

  List<String> query(String origin, String sql) throws SQLException;

  void backUp(String origin, Path copy) throws IOException;

  /** Has the origin's next node start on a backup. */
  void restore(String origin, Path copy) throws IOException;

  default void close() {}

  final class InFiles implements TestStores {
    private final Path dir;
    private final Map<String, Path> restored = new HashMap<>();

    InFiles(Path dir) {
      this.dir = dir;
    }

    private Path file(String origin) {
      return restored.getOrDefault(origin, dir.resolve(origin + ".db"));
    }

    @Override
    public NodeBuilder keep(String origin, NodeBuilder node) {
      return node.store(file(origin));
    }

    @Override
    public String text(String origin) throws IOException {
      return StoreFile.text(file(origin));
    }

    @Override
    public List<String> query(String origin, String sql) throws SQLException {
      return StoreFile.query(file(origin), sql);
    }

    @Override
    public void backUp(String origin, Path copy) throws IOException {
      Node.backUp(file(origin), copy);
    }

    @Override
    public void restore(String origin, Path copy) {
      restored.put(origin, copy);
    }
  }

  final class InSchemas implements TestStores {
    final PostgresServer server = PostgresServer.shared();
    final HikariDataSource pool = server.newPool();
    private final Map<String, String> schemas = new HashMap<>();

    InSchemas() {
      pool.setMaximumPoolSize(40); // All of a test's nodes share it.
    }

    String schema(String origin) {
      return schemas.computeIfAbsent(origin, unused -> PostgresServer.newSchema());
    }

    @Override
    public NodeBuilder keep(String origin, NodeBuilder node) {
      return node.store(pool, schema(origin));
    }

    @Override
    public String text(String origin) {
      return server.text(schema(origin));
    }

    @Override
    public List<String> query(String origin, String sql) throws SQLException {
      return server.query(schema(origin), sql);
    }

    @Override
    public void backUp(String origin, Path copy) throws IOException {
      new PostgresStore(pool, schema(origin)).backUp(copy);
    }

    @Override
    public void restore(String origin, Path copy) throws IOException {
      schemas.remove(origin);
      new PostgresStore(pool, schema(origin)).copyFrom(copy, Map.of());
    }

    @Override
    public void close() {
      pool.close();
    }
  }
}
