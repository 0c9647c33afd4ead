package org.splicesig.federation.internal.store.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A connection to PostgreSQL that goes back to its pool as it came. The pool may be a host's, and
 * need not roll back or reset anything.
 */
final class BorrowedConnection implements AutoCloseable {
  /** After this, a server that says nothing is taken to be gone. */
  private static final Duration SILENCE = Duration.ofSeconds(30);

  final Sql sql;
  private final Connection connection;
  private final boolean hadAutoCommit;
  private final int hadTimeout;

  /** Takes an earlier connection's {@link Sql}, if that is to go on with this one. */
  BorrowedConnection(DataSource source, boolean forTransaction, @Nullable Sql earlier)
      throws SQLException {
    connection = source.getConnection();
    try {
      hadAutoCommit = connection.getAutoCommit();
      hadTimeout = connection.getNetworkTimeout();
      connection.setNetworkTimeout(Runnable::run, (int) SILENCE.toMillis());
      connection.setAutoCommit(!forTransaction);
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
    sql = earlier == null ? new Sql(connection, Dialect.POSTGRES) : earlier;
    sql.moveTo(connection);
  }

  /** Ends whatever has not been committed. */
  @Override
  public void close() {
    try (connection) {
      if (!connection.getAutoCommit()) {
        connection.rollback();
      }
      sql.closeStatements();
      connection.setAutoCommit(hadAutoCommit);
      connection.setNetworkTimeout(Runnable::run, hadTimeout);
    } catch (SQLException broken) { // The server ends the transaction with the connection.
    }
  }
}
