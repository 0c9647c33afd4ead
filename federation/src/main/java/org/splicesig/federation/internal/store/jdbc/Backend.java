package org.splicesig.federation.internal.store.jdbc;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.federation.model.FederationException;

/** One kind of database under the tables: its connections, its transactions and its health. */
abstract class Backend {
  private static final Logger LOG = LoggerFactory.getLogger(Backend.class);
  static final int READERS = 8;

  private final String name;
  private final List<Consumer<Changes>> listeners = new CopyOnWriteArrayList<>();
  final Semaphore readTurns = new Semaphore(READERS, /* fair= */ true);
  final ReentrantLock writeTurn = new ReentrantLock(/* fair= */ true);

  private volatile @Nullable String failure;
  private volatile boolean closed;
  private final AtomicLong writes = new AtomicLong();

  /** Takes what errors call it. */
  Backend(String name) {
    this.name = name;
  }

  /**
   * Opens whichever kind is behind a source, and makes or migrates its tables.
   *
   * @param schema where they are, on PostgreSQL
   */
  static Backend open(DataSource source, String schema, InstantSource clock, RandomGenerator random)
      throws IOException {
    String product;
    try (Connection connection = source.getConnection()) {
      product = connection.getMetaData().getDatabaseProductName();
    } catch (SQLException e) {
      throw new IOException(SqliteFiles.nameOf(source) + ": " + describe(e), e);
    }
    return switch (product) {
      case "SQLite" -> new SqliteBackend(source, clock, random);
      case "PostgreSQL" -> new PostgresBackend(new PostgresSchema(source, schema), clock, random);
      default ->
          throw new IOException(
              "a node's store must be SQLite or PostgreSQL, and this is " + product);
    };
  }

  abstract <T> T transactReading(Database.Work<T> work) throws SQLException;

  /** Runs a write in its turn, with {@link Tables#write}. */
  abstract <T> T transact(boolean sync, Changes changes, Database.Work<T> work) throws SQLException;

  /** Returns about the size of the store. It never blocks. */
  abstract Database.Size size();

  /** Brings {@link #size} up to date within a transaction, where writes do not, and returns it. */
  Database.Size measure(Tables tables) throws SQLException {
    return size();
  }

  /** Returns the free space on its disk, or {@link Long#MAX_VALUE} if that cannot be seen. */
  abstract long freeBytes();

  /** Returns what removes the copies that deleted rows leave. */
  abstract Scrubbing scrubbing();

  /** Does its own housekeeping, and tries a failing store again. */
  abstract void probe();

  /** Gives up the connections, while no transaction runs. */
  abstract void disconnect();

  final <T> T read(Database.Work<T> work) {
    readTurns.acquireUninterruptibly();
    try {
      requireOpen();
      return transactReading(work);
    } catch (SQLException e) {
      throw failed(e);
    } finally {
      readTurns.release();
    }
  }

  final <T> T write(boolean sync, Database.Work<T> work) {
    var changes = new Changes();
    try {
      return transact(sync, changes, work);
    } catch (SQLException e) {
      throw failed(e);
    } finally {
      tell(changes); // Even after a failure, since the write may have been saved.
    }
  }

  final void afterWrites(Consumer<Changes> listener) {
    listeners.add(listener);
  }

  final long writes() {
    return writes.get();
  }

  final void tell(Changes changes) {
    writes.incrementAndGet();
    listeners.forEach(listener -> listener.accept(changes));
  }

  /** Returns why the store is failing, until {@link #probe} finds that it takes writes again. */
  final Optional<String> failure() {
    return Optional.ofNullable(failure);
  }

  FederationException failed(SQLException cause) {
    String message = name + ": " + describe(cause);
    if (failure == null) {
      LOG.error("the store has failed: {}", message);
    }
    failure = message;
    return new FederationException(FederationException.Reason.STORE_FAILING, message);
  }

  /** A batch's own message, and a server's later lines, quote the rows. */
  static String describe(SQLException failure) {
    SQLException cause = requireNonNullElse(failure.getNextException(), failure);
    return String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
  }

  /** Tries a failing store with a write of some size. */
  final void recover() {
    write(
        /* sync= */ true,
        tables -> {
          tables.sql.update("INSERT INTO probe VALUES (?)", (Object) new byte[65_536]);
          return tables.sql.update("DELETE FROM probe");
        });
    failure = null;
    LOG.info("the store works again");
  }

  final void requireOpen() {
    if (closed) {
      throw new FederationException(FederationException.Reason.CLOSED, "the store is closed");
    }
  }

  final void discard(@Nullable Sql sql) {
    try {
      if (sql != null) {
        sql.close();
      }
    } catch (SQLException e) {
      LOG.warn("{} did not close cleanly: {}", name, describe(e));
    }
  }

  /** Waits for the transactions under way. */
  final void close() {
    closed = true;
    writeTurn.lock();
    readTurns.acquireUninterruptibly(READERS);
    try {
      disconnect();
    } finally {
      readTurns.release(READERS);
      writeTurn.unlock();
    }
  }
}
