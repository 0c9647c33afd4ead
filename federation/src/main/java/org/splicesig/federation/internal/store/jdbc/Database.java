package org.splicesig.federation.internal.store.jdbc;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.federation.model.FederationException;

/**
 * Runs transactions: writes in turn on one connection, and reads side by side on others, which see
 * a write only once it is committed. Safe for any thread.
 *
 * <p>After any failure the connection is thrown away, with all that was cached beside it. SQLite
 * may have rolled back or not, and the commit may be on the disk or not; only the file knows.
 */
final class Database {
  private static final Logger LOG = LoggerFactory.getLogger(Database.class);
  private static final int READERS = 8;

  /** Past this the write-ahead log is emptied, even if readers have to wait. */
  private static final long MAX_LOG_BYTES = 64 << 20;

  private static final String SIZE =
      "SELECT (page_count - freelist_count) * page_size, freelist_count * page_size"
          + " FROM pragma_page_count, pragma_freelist_count, pragma_page_size";

  /** The file's bytes. The {@code spare} ones are filled before it grows. */
  record Size(long used, long spare) {}

  /** A transaction that gives a result. */
  interface Work<T> {
    T run(Tables tables) throws SQLException;
  }

  /** The second half of a transaction, which is given what the first has found. */
  interface Sequel<T> {
    void run(Tables tables, T found) throws SQLException;
  }

  /** A transaction that gives none. */
  interface Change {
    void run(Tables tables) throws SQLException;
  }

  private final DataSource source;
  private final InstantSource clock;
  private final RandomGenerator random;
  private final Path file;
  private final Sql claim;
  private final List<Consumer<Changes>> listeners = new CopyOnWriteArrayList<>();

  private final Semaphore readTurns = new Semaphore(READERS, /* fair= */ true);
  private final Deque<Tables> idleReaders = new ConcurrentLinkedDeque<>();
  private final ReentrantLock writeTurn = new ReentrantLock(/* fair= */ true);

  @GuardedBy("writeTurn")
  private @Nullable Tables writer;

  private volatile @Nullable String failure;
  private volatile Size size = new Size(0, 0);
  private volatile boolean closed;

  Database(DataSource source, InstantSource clock, RandomGenerator random) throws IOException {
    this.source = source;
    this.clock = clock;
    this.random = random;
    file = SqliteFiles.fileOf(source);
    claim = SqliteFiles.claim(file);
    try {
      transact(/* sync= */ true, tables -> true);
    } catch (SQLException e) {
      close();
      throw new IOException(file + ": " + e.getMessage(), e);
    }
  }

  <T> T read(Work<T> work) {
    readTurns.acquireUninterruptibly();
    Tables tables = idleReaders.poll();
    try {
      requireOpen();
      if (tables == null) {
        tables = new Tables(new Sql(source.getConnection()), clock, random);
        SqliteFiles.prepareToRead(tables.sql);
      }
      tables.sql.connection.setAutoCommit(false);
      T result = work.run(tables);
      tables.sql.connection.setAutoCommit(true);
      idleReaders.push(tables); // The connection that was used last has the warmest cache.
      tables = null;
      return result;
    } catch (SQLException e) {
      throw failed(e);
    } finally {
      discard(tables == null ? null : tables.sql);
      readTurns.release();
    }
  }

  /** Returns once the transaction is on the disk. */
  <T> T write(Work<T> work) {
    return write(/* sync= */ true, work);
  }

  /** Writes as {@link #write} does, with no result. */
  void change(Change change) {
    write(
        tables -> {
          change.run(tables);
          return true;
        });
  }

  /**
   * Writes unless {@code check}, which only reads, refuses, and returns what that has found. Unlike
   * a failure, a refusal does not cost the connection.
   */
  <T> T writeIf(Work<T> check, Sequel<T> change) {
    return this.<Supplier<T>>write(
            tables -> {
              T found;
              try {
                found = check.run(tables);
              } catch (FederationException refusal) {
                return () -> {
                  throw refusal;
                };
              }
              change.run(tables, found);
              return () -> found;
            })
        .get();
  }

  /** Writes what a loss of power may undo at no cost, and so waits for no sync. */
  <T> T writeUnsynced(Work<T> work) {
    return write(/* sync= */ false, work);
  }

  private <T> T write(boolean sync, Work<T> work) {
    var changes = new Changes();
    try {
      return transact(
          sync,
          tables -> {
            tables.recordIn(changes);
            T result = work.run(tables);
            tables.outlets.flush();
            return result;
          });
    } catch (SQLException e) {
      throw failed(e);
    } finally {
      // Even after a failure, since the write may have been saved.
      listeners.forEach(listener -> listener.accept(changes));
    }
  }

  private <T> T transact(boolean sync, Work<T> work) throws SQLException {
    return withWriter(
        tables -> {
          tables.sql.script("PRAGMA synchronous = " + (sync ? "FULL" : "NORMAL"));
          tables.sql.connection.setAutoCommit(false);
          T result = work.run(tables);
          if (sync) {
            size =
                tables
                    .sql
                    .find(row -> new Size(row.getLong(1), row.getLong(2)), SIZE)
                    .orElseThrow();
          }
          tables.sql.connection.setAutoCommit(true);
          return result;
        });
  }

  /** Runs statements on the writing connection, in no transaction. Other writes wait meanwhile. */
  <T> T withWriter(Work<T> work) throws SQLException {
    Tables tables = null;
    writeTurn.lock();
    try {
      requireOpen();
      tables = writer;
      writer = null; // It comes back only if all goes well.
      if (tables == null) {
        tables = new Tables(new Sql(source.getConnection()), clock, random);
        SqliteFiles.prepareToWrite(tables.sql);
        // As this is a write, its sync also covers whatever a crash or a failure left unsynced.
        tables.positions.startEpoch();
      }
      T result = work.run(tables);
      writer = tables;
      tables = null;
      return result;
    } finally {
      discard(tables == null ? null : tables.sql);
      writeTurn.unlock();
    }
  }

  /**
   * Empties the write-ahead log, and returns false if another process still reads it. SQLite does
   * that by itself, but only at a moment when nobody reads, which a busy node may never have.
   */
  boolean emptyLog() {
    try {
      return withWriter(
          tables -> {
            readTurns.acquireUninterruptibly(READERS);
            try {
              return SqliteFiles.emptyLog(tables.sql);
            } finally {
              readTurns.release(READERS);
            }
          });
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  /** Keeps the log short, and tries a failing store with a write of some size. */
  void probe() {
    if (failure != null) {
      change(
          tables -> {
            tables.sql.update("INSERT INTO probe VALUES (randomblob(65536))");
            tables.sql.update("DELETE FROM probe");
          });
      failure = null;
      LOG.info("the store works again");
    } else if (new File(file + "-wal").length() > MAX_LOG_BYTES) {
      emptyLog();
    }
  }

  void afterWrites(Consumer<Changes> listener) {
    listeners.add(listener);
  }

  /** Returns the size of the store at the last synced write. */
  Size size() {
    return size;
  }

  long freeBytes() {
    return file.toFile().getUsableSpace();
  }

  /** Returns why the store is failing, until {@link #probe} finds that it takes writes again. */
  Optional<String> failure() {
    return Optional.ofNullable(failure);
  }

  private FederationException failed(SQLException cause) {
    String message = file + ": " + cause.getMessage();
    if (failure == null) {
      LOG.error("the store has failed: {}", message);
    }
    failure = message;
    return new FederationException(FederationException.Reason.STORE_FAILING, message);
  }

  private void requireOpen() {
    if (closed) {
      throw new FederationException(FederationException.Reason.CLOSED, "the store is closed");
    }
  }

  private void discard(@Nullable Sql sql) {
    try {
      if (sql != null) {
        sql.close();
      }
    } catch (SQLException e) {
      LOG.warn("{} did not close cleanly: {}", file, e.getMessage());
    }
  }

  void close() {
    closed = true;
    writeTurn.lock();
    try {
      readTurns.acquireUninterruptibly(READERS);
      idleReaders.forEach(reader -> discard(reader.sql));
      idleReaders.clear();
      readTurns.release(READERS);
      discard(writer == null ? null : writer.sql);
      writer = null;
      discard(claim);
    } finally {
      writeTurn.unlock();
    }
  }
}
