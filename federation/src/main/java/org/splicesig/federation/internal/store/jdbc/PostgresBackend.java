package org.splicesig.federation.internal.store.jdbc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.InstantSource;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.splicesig.federation.model.FederationException;

/**
 * A schema in PostgreSQL, which any number of processes share. Their writes take turns, as a single
 * node's do, so positions commit in order and every transaction on the tables is as right here as
 * on SQLite. A connection is borrowed for each transaction.
 */
final class PostgresBackend extends Backend {
  private static final long MEASURE_NANOS = SECONDS.toNanos(1);
  private static final long RETRY_NANOS = MILLISECONDS.toNanos(200);

  /** The tables' files never shrink, so a store that was measured by them would stay full. */
  private static final String SIZE =
      "SELECT coalesce((SELECT sum(bytes) FROM author), 0) + coalesce((SELECT sum(bytes) FROM inlet), 0)";

  private final PostgresSchema schema;
  private final InstantSource clock;
  private final RandomGenerator random;
  final ChangeFeed feed;
  private final List<Runnable> trustListeners = new CopyOnWriteArrayList<>();

  /** Changes that wait for the trust to be read again. Each is removed only after that. */
  private final Queue<Changes> behindTrust = new ConcurrentLinkedQueue<>();

  /** Is run at the end of every write. */
  volatile Database.Change withEachWrite = tables -> {};

  /** For whoever has the turn to write. */
  private @Nullable Tables writer;

  /** Whether another process has changed what the writer has cached. */
  private final AtomicBoolean isWriterStale = new AtomicBoolean();

  /** While it cannot be reached, only the probe waits for it, and all else fails at once. */
  private volatile boolean isAway;

  private volatile @Nullable Thread prober;
  private volatile Database.Size size = new Database.Size(0, 0);
  private long measuredAt;
  private long triedAt = System.nanoTime() - RETRY_NANOS;

  PostgresBackend(PostgresSchema schema, InstantSource clock, RandomGenerator random)
      throws IOException {
    super(schema.toString());
    this.schema = schema;
    this.clock = clock;
    this.random = random;
    feed = new ChangeFeed(random, this::hear);
    try {
      schema.migrate();
      transactReading(feed::start);
      // The database may have been restored in a way that leaves no trace.
      transact(
          /* sync= */ true,
          new Changes(),
          tables -> {
            tables.positions.startEpoch();
            return true;
          });
      measure();
    } catch (SQLException e) {
      throw new IOException(schema + ": " + describe(e), e);
    }
  }

  void onTrustChange(Runnable listener) {
    trustListeners.add(listener);
  }

  private void hear(Changes elsewhere) {
    if (elsewhere.members || elsewhere.anything) {
      isWriterStale.set(true);
    }
    if (elsewhere.trust || elsewhere.anything || !behindTrust.isEmpty()) {
      behindTrust.add(elsewhere);
    } else {
      tell(elsewhere);
    }
  }

  /** The listeners need a connection, so the caller must have none: the pool may have just one. */
  private void followTrust() {
    synchronized (behindTrust) {
      for (Changes next = behindTrust.peek(); next != null; next = behindTrust.peek()) {
        if (next.trust || next.anything) {
          trustListeners.forEach(Runnable::run);
        }
        tell(behindTrust.remove());
      }
    }
  }

  private BorrowedConnection borrow(boolean forTransaction, @Nullable Sql earlier)
      throws SQLException {
    if (isAway && !Thread.currentThread().equals(prober)) {
      throw new FederationException(
          FederationException.Reason.STORE_FAILING, failure().orElse("the database is away"));
    }
    return schema.borrow(forTransaction, earlier);
  }

  @Override
  <T> T transactReading(Database.Work<T> work) throws SQLException {
    try (BorrowedConnection borrowed = borrow(/* forTransaction= */ true, null)) {
      return read(borrowed.sql, work);
    }
  }

  private <T> T read(Sql sql, Database.Work<T> work) throws SQLException {
    schema.enterToRead(sql);
    return new Tables(sql, clock, random).read(work);
  }

  @Override
  <T> T transact(boolean sync, Changes changes, Database.Work<T> work) throws SQLException {
    writeTurn.lock();
    try {
      requireOpen();
      while (true) {
        followTrust();
        Tables tables = writer;
        writer = null; // It comes back only if all goes well.
        try (BorrowedConnection borrowed =
            borrow(/* forTransaction= */ true, tables == null ? null : tables.sql)) {
          Sql sql = borrowed.sql;
          PostgresSchema.Turn turn = schema.enterToWrite(sql, sync);
          if (!feed.hasSeen(turn.lastChange())) {
            feed.catchUp(new Tables(sql, clock, random));
          }
          if (!behindTrust.isEmpty()) {
            continue;
          }
          boolean mayBeRestored = !turn.isSameServer() || feed.hasGoneBack();
          if (isWriterStale.getAndSet(false) || mayBeRestored || tables == null) {
            tables = new Tables(sql, clock, random);
          }
          if (mayBeRestored) {
            startOver(tables, changes);
          }
          T result = tables.write(changes, work);
          withEachWrite.run(tables);
          Runnable onCommit = feed.append(tables, changes, sync, mayBeRestored);
          sql.connection().commit();
          onCommit.run();
          if (changes.trust) { // The caller reads it again too, but may be slow to, or fail.
            behindTrust.add(Changes.ofTrust());
          }
          writer = tables;
          return result;
        }
      }
    } finally {
      writeTurn.unlock();
    }
  }

  /**
   * A restart, a failover and a restore look alike from here, so each is taken for a restore. No
   * cursor from before fits a new position, and every link starts again from what is stored.
   */
  private static void startOver(Tables tables, Changes changes) throws SQLException {
    tables.positions.startEpoch();
    tables.sql.update("DELETE FROM lease");
    // A verdict that is on its way names its piece by id, so no id may be given again.
    tables.sql.number(
        "SELECT setval('piece_id_seq', greatest(last_value, (1e6 * extract(epoch FROM now()))::bigint)) FROM piece_id_seq");
    tables.sql.update("UPDATE splicesig SET server = this_server()");
    changes.anything = true;
  }

  /** Hears what other processes have written, and tries a failing store again. For one thread. */
  void follow() {
    try {
      requireOpen();
      if ((isAway || failure().isPresent()) && System.nanoTime() - triedAt >= RETRY_NANOS) {
        tryAgain();
      }
      followTrust(); // First as well, so that no changes pile up while this fails.
      long newest;
      try (BorrowedConnection borrowed = borrow(/* forTransaction= */ false, null)) {
        newest =
            borrowed.sql.number(
                "SELECT tag FROM " + schema.name + ".change ORDER BY serial DESC LIMIT 1");
      }
      if (!feed.hasSeen(newest)) {
        // The connection comes first, since a writer waits for the feed while it has one.
        try (BorrowedConnection borrowed = borrow(/* forTransaction= */ true, null)) {
          // Held from before the snapshot, or this process's next write would seem to be undone.
          synchronized (feed) {
            read(borrowed.sql, feed::catchUp);
          }
        }
      }
      followTrust();
      if (System.nanoTime() - measuredAt >= MEASURE_NANOS) {
        measure();
      }
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  private void tryAgain() {
    prober = Thread.currentThread();
    try {
      recover();
      isAway = false;
    } finally {
      prober = null;
      triedAt = System.nanoTime();
    }
  }

  private void measure() throws SQLException {
    measuredAt = System.nanoTime();
    transactReading(this::measure);
  }

  @Override
  Database.Size measure(Tables tables) throws SQLException {
    size = new Database.Size(tables.sql.number(SIZE), 0);
    return size;
  }

  @Override
  FederationException failed(SQLException cause) {
    FederationException failure = super.failed(cause);
    // A pool that has timed out may give no state. 08 is a lost connection, and 57P a shutdown.
    if (cause instanceof SQLTransientConnectionException
        || String.valueOf(cause.getSQLState()).matches("08.*|57P.*")) {
      isAway = true;
    }
    return failure;
  }

  /** Every process has to recover, so {@link #follow} does that. */
  @Override
  void probe() {
    write(/* sync= */ false, tables -> feed.trim(tables.sql));
  }

  @Override
  Scrubbing scrubbing() {
    return new RowScrubber(new Database(this), clock);
  }

  @Override
  Database.Size size() {
    return size;
  }

  @Override
  long freeBytes() {
    return Long.MAX_VALUE;
  }

  @Override
  void disconnect() {
    writer = null;
  }
}
