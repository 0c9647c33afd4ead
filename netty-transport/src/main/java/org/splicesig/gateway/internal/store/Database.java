package org.splicesig.gateway.internal.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteOpenMode;

/**
 * Runs transactions: writes in turn on one connection, and reads on another, which sees a write
 * only once it is committed. Safe for any thread.
 *
 * <p>After any failure the connection is thrown away, with all that was cached beside it. SQLite
 * may have rolled back or not, and the commit may be on the disk or not; only the file knows.
 */
public final class Database implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Database.class);
  static final int BUSY_MILLIS = 10_000;
  private static final String SIZE =
      "SELECT (page_count - freelist_count) * page_size, freelist_count * page_size"
          + " FROM pragma_page_count, pragma_freelist_count, pragma_page_size";

  /** The file's bytes. The {@code spare} ones are filled before it grows. */
  public record Size(long used, long spare) {}

  /** A transaction that gives a result. */
  public interface Work<T> {
    T run(Tables tables) throws SQLException;
  }

  /** A transaction that gives none. */
  public interface Change {
    void run(Tables tables) throws SQLException;
  }

  /** Stands between a write and its commit, where tests lose one or misreport it. */
  public interface Disk {
    Disk REAL = Commit::run;

    interface Commit {
      void run() throws SQLException;
    }

    void commit(Commit commit) throws SQLException;
  }

  private final class Side {
    final ReentrantLock lock = new ReentrantLock(true);
    final boolean writes;
    @Nullable Tables tables;

    Side(boolean writes) {
      this.writes = writes;
    }

    <T> T run(boolean sync, Work<T> work) {
      lock.lock();
      boolean done = false;
      try {
        T result = transact(sync, work);
        done = true;
        return result;
      } catch (SQLException e) {
        throw failed(e);
      } finally {
        try {
          if (!done) {
            discard();
          }
        } finally {
          lock.unlock();
        }
      }
    }

    private <T> T transact(boolean sync, Work<T> work) throws SQLException {
      if (closed) {
        throw new RejectedExecutionException("the store is closed");
      }
      Tables open = tables;
      boolean fresh = open == null;
      if (open == null) {
        open = new Tables(new Sql(connect(file, config(writes))), clock, random);
        tables = open;
        if (writes) {
          prepare(open.sql);
        }
      }
      Connection connection = open.sql.connection;
      if (writes) {
        open.sql.script("PRAGMA synchronous = " + (sync || fresh ? "FULL" : "NORMAL"));
      }
      connection.setAutoCommit(false);
      if (writes && fresh) {
        // As this is a write, its sync also covers whatever a crash or a failure left unsynced.
        open.positions.startEpoch();
      }
      T result = work.run(open);
      if (writes && sync) {
        size = open.sql.find(row -> new Size(row.getLong(1), row.getLong(2)), SIZE).orElseThrow();
      }
      (writes ? disk : Disk.REAL).commit(() -> connection.setAutoCommit(true));
      return result;
    }

    void discard() {
      Tables open = tables;
      tables = null;
      try {
        if (open != null) {
          open.sql.close();
        }
      } catch (SQLException e) {
        LOG.warn("{} did not close cleanly: {}", file, e.getMessage());
      }
    }
  }

  private final Path file;

  private final InstantSource clock;
  private final RandomGenerator random;
  private final Disk disk;
  private final Side writer = new Side(/* writes= */ true);
  private final Side reader = new Side(/* writes= */ false);
  private volatile @Nullable String failure;
  private volatile Size size = new Size(0, 0);
  private volatile boolean closed;

  /**
   * Opens the store in a file that exists, and may be empty.
   *
   * @throws IOException if it is damaged, cannot be written, or is from a later release
   */
  public Database(Path file, InstantSource clock, RandomGenerator random, Disk disk)
      throws IOException {
    this.file = file;

    this.clock = clock;
    this.random = random;
    this.disk = disk;
    try {
      writer.transact(/* sync= */ true, tables -> true);
    } catch (SQLException e) {
      writer.discard();
      throw new IOException(file + ": " + e.getMessage(), e);
    }
  }

  private static SQLiteConfig config(boolean writes) {
    var config = new SQLiteConfig();
    config.resetOpenMode(SQLiteOpenMode.CREATE);
    config.setGetGeneratedKeys(false);
    config.setBusyTimeout(BUSY_MILLIS);
    config.setCacheSize(writes ? -16_384 : -4096);
    config.setTransactionMode(
        writes ? SQLiteConfig.TransactionMode.IMMEDIATE : SQLiteConfig.TransactionMode.DEFERRED);
    return config;
  }

  private static Connection connect(Path file, SQLiteConfig config) throws SQLException {
    // As a URI, so that a "?" in the path is not taken for options.
    return config.createConnection("jdbc:sqlite:" + file.toUri());
  }

  private void prepare(Sql sql) throws SQLException {
    Schema.migrate(sql, Schema.SCRIPTS);
    sql.script(
        """
        PRAGMA journal_mode = WAL;
        PRAGMA fullfsync = ON;
        PRAGMA secure_delete = ON;
        PRAGMA temp_store = MEMORY;
        PRAGMA wal_autocheckpoint = 4096;
        PRAGMA journal_size_limit = 33554432;
        """);
  }

  StoreException failed(SQLException cause) {
    String message = file + ": " + cause.getMessage();
    if (failure == null) {
      LOG.error("the store has failed: {}", message);
    }
    failure = message;
    return new StoreException(message, cause);
  }

  public <T> T read(Work<T> work) {
    return reader.run(/* sync= */ false, work);
  }

  /** Returns once the transaction is on the disk. */
  public <T> T write(Work<T> work) {
    return writer.run(/* sync= */ true, work);
  }

  /** Writes what a loss of power may undo at no cost, and so waits for no sync. */
  public void note(Change change) {
    apply(/* sync= */ false, change);
  }

  /** Writes as {@link #write} does, with no result. */
  public void change(Change change) {
    apply(/* sync= */ true, change);
  }

  private void apply(boolean sync, Change change) {
    writer.run(
        sync,
        tables -> {
          change.run(tables);
          return true;
        });
  }

  /** Runs statements that SQLite allows in no transaction. Writes wait meanwhile. */
  <T> T betweenTransactions(Work<T> work) throws SQLException {
    writer.lock.lock();
    try {
      // This write opens the connection, if a failure has closed it.
      return work.run(write(tables -> tables));
    } catch (SQLException e) {
      writer.discard();
      throw e;
    } finally {
      writer.lock.unlock();
    }
  }

  long freeBytes() {
    return file.toFile().getUsableSpace();
  }

  /** Makes a scrubber of this store's files. */
  public Scrubber newScrubber() {
    return new Scrubber(this, clock);
  }

  /** Returns the size of the store at the last synced write. */
  public Size size() {
    return size;
  }

  /** Returns why the store is failing, until {@link #probe} finds that it takes writes again. */
  public Optional<String> failure() {
    return Optional.ofNullable(failure);
  }

  /** Tries a failing store with a write of some size. */
  public void probe() {
    if (failure == null) {
      return;
    }
    try {
      change(
          tables -> {
            tables.sql.update("INSERT INTO probe VALUES (randomblob(65536))");
            tables.sql.update("DELETE FROM probe");
          });
      failure = null;
      LOG.info("the store works again");
    } catch (StoreException e) {
      LOG.debug("the store is still failing: {}", e.getMessage());
    }
  }

  /** Copies a store, as it stands at one instant, into an empty file. A gateway may be using it. */
  public static void copy(Path from, Path to) throws IOException {
    try (var sql = new Sql(connect(from, config(/* writes= */ false)))) {
      sql.update("VACUUM INTO ?", to.toAbsolutePath().toString());
    } catch (SQLException e) {
      throw new IOException(from + ": cannot be copied: " + e.getMessage(), e);
    }
  }

  @Override
  public void close() {
    closed = true;
    for (Side side : List.of(reader, writer)) {
      side.lock.lock();
      try {
        side.discard();
      } finally {
        side.lock.unlock();
      }
    }
  }
}
