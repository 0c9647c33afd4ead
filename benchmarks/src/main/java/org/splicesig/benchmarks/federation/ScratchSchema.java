package org.splicesig.benchmarks.federation;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A schema, dropped on closing, in the database that PGHOST, PGPORT, PGDATABASE and PGUSER name.
 */
final class ScratchSchema implements Closeable {
  final String name = "benchmark_" + Long.toHexString(ThreadLocalRandom.current().nextLong());

  /** Returns its URL. The password stays in PGPASSWORD. */
  String url() {
    Map<String, String> environment = System.getenv();
    String user = environment.getOrDefault("PGUSER", System.getProperty("user.name"));
    return "jdbc:postgresql://%s:%s/%s?user=%s&currentSchema=%s"
        .formatted(
            environment.getOrDefault("PGHOST", "localhost"),
            environment.getOrDefault("PGPORT", "5432"),
            URLEncoder.encode(environment.getOrDefault("PGDATABASE", user), UTF_8),
            URLEncoder.encode(user, UTF_8),
            name);
  }

  static @Nullable String password() {
    return System.getenv("PGPASSWORD");
  }

  /** Fails on a server whose commits wait for no disk, since SQLite's do. */
  void requireSyncs() throws IOException {
    try (Connection connection = DriverManager.getConnection(url(), null, password());
        var statement = connection.createStatement();
        var setting = statement.executeQuery("SHOW fsync")) {
      if (!setting.next() || !setting.getString(1).equals("on")) {
        throw new IOException("the server has fsync off, so the comparison would not be fair");
      }
    } catch (SQLException e) {
      throw new IOException(
          "name a server with PGHOST, PGPORT, PGDATABASE, PGUSER and PGPASSWORD", e);
    }
  }

  @Override
  public void close() throws IOException {
    try (Connection connection = DriverManager.getConnection(url(), null, password());
        var statement = connection.createStatement()) {
      statement.execute("DROP SCHEMA IF EXISTS " + name + " CASCADE");
    } catch (SQLException e) {
      throw new IOException("the schema " + name + " cannot be dropped", e);
    }
  }
}
