package org.splicesig.gateway.internal.directory;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import javax.sql.DataSource;
import org.postgresql.PGConnection;
import org.postgresql.ds.PGSimpleDataSource;

/** Sets up the PostgreSQL driver and its pool. An option in the URL has the last word. */
final class PostgresConnections {
  /** A node's eight readers, its writer and its listener, and two for the documents. */
  private static final int POOL_SIZE = 12;

  private PostgresConnections() {}

  /** Returns connections that work through any pooler. */
  static DataSource unpooled(String url, Map<String, String> secrets) {
    return source(url, secrets, /* namesStatements= */ false);
  }

  static PostgresLogin.Pool pool(String url, Map<String, String> secrets) throws IOException {
    var config = new HikariConfig();
    config.setDataSource(source(url, secrets, isDirect(unpooled(url, secrets))));
    config.setPoolName("splicesig-store");
    config.setMaximumPoolSize(POOL_SIZE);
    config.setMinimumIdle(2);
    config.setIdleTimeout(SECONDS.toMillis(60));
    config.setConnectionTimeout(SECONDS.toMillis(3));
    config.setValidationTimeout(SECONDS.toMillis(2));
    config.setInitializationFailTimeout(-1); // The database has just answered.
    var pool = new HikariDataSource(config);
    return new PostgresLogin.Pool(pool, pool);
  }

  /**
   * Returns whether a connection is one server process's. A pooler greets its client with a process
   * id of its own making, and may run the next transaction where no statement has been prepared.
   */
  private static boolean isDirect(DataSource source) throws IOException {
    try (Connection connection = source.getConnection();
        Statement statement = connection.createStatement()) {
      connection.setNetworkTimeout(Runnable::run, (int) SECONDS.toMillis(30));
      try (ResultSet row = statement.executeQuery("SELECT pg_backend_pid()")) {
        return row.next() && row.getInt(1) == connection.unwrap(PGConnection.class).getBackendPID();
      }
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private static DataSource source(
      String url, Map<String, String> secrets, boolean namesStatements) {
    var source = new PGSimpleDataSource();
    source.setApplicationName("splicesig");
    source.setTcpKeepAlive(true);
    source.setLoginTimeout(20);
    source.setPreparedStatementCacheQueries(512);
    if (!namesStatements) {
      source.setPrepareThreshold(0);
    }
    source.setUrl(url);
    source.setSslPassword(secrets.get("sslpassword"));
    if (secrets.containsKey("password")) {
      source.setPassword(secrets.get("password"));
    }
    return source;
  }

  private static IOException failure(SQLException e) {
    return new IOException(
        "the database: " + String.valueOf(e.getMessage()).lines().findFirst().orElse(""), e);
  }
}
