package org.splicesig.federation;

import com.google.common.reflect.Reflection;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteDataSource;

/** An SQLite file whose connections let a test stand between each transaction and its commit. */
public final class HookedSource extends SQLiteDataSource {
  /** The end of a transaction. */
  public interface Commit {
    void run() throws SQLException;
  }

  /** Runs a commit, or loses it, or misreports it. */
  public interface Hook {
    void around(Commit commit) throws SQLException;
  }

  public volatile Hook writes = Commit::run;
  public volatile Hook reads = Commit::run;

  public HookedSource(Path file) {
    setUrl("jdbc:sqlite:" + file.toUri());
  }

  @Override
  public Connection getConnection() throws SQLException {
    Connection real = super.getConnection();
    return Reflection.newProxy(
        Connection.class,
        (proxy, method, arguments) -> {
          if (method.getName().equals("setAutoCommit") && arguments[0].equals(true)) {
            boolean writer =
                real.unwrap(SQLiteConnection.class).getConnectionConfig().getTransactionMode()
                    == SQLiteConfig.TransactionMode.IMMEDIATE;
            (writer ? writes : reads).around(() -> real.setAutoCommit(true));
            return null;
          }
          try {
            return method.invoke(real, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        });
  }
}
