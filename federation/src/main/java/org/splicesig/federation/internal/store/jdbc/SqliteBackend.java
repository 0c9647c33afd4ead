package org.splicesig.federation.internal.store.jdbc;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.random.RandomGenerator;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * An SQLite file, which one node has to itself: one connection writes, and the others read.
 *
 * <p>After any failure the connection is thrown away, with all that was cached beside it. SQLite
 * may have rolled back or not, and the commit may be on the disk or not; only the file knows.
 */
final class SqliteBackend extends Backend {
  /** Past this the write-ahead log is emptied, even if readers have to wait. */
  private static final long MAX_LOG_BYTES = 64 << 20;

  private static final String SIZE =
      "SELECT (page_count - freelist_count) * page_size, freelist_count * page_size"
          + " FROM pragma_page_count, pragma_freelist_count, pragma_page_size";

  private final DataSource source;
  private final InstantSource clock;
  private final RandomGenerator random;
  private final Path file;
  private final Sql claim;
  private final Deque<Tables> idleReaders = new ConcurrentLinkedDeque<>();

  /** For whoever has the turn to write. */
  private @Nullable Tables writer;

  private volatile Database.Size size = new Database.Size(0, 0);

  SqliteBackend(DataSource source, InstantSource clock, RandomGenerator random) throws IOException {
    this(source, SqliteFiles.fileOf(source), clock, random);
  }

  private SqliteBackend(DataSource source, Path file, InstantSource clock, RandomGenerator random)
      throws IOException {
    super(file.toString());
    this.source = source;
    this.clock = clock;
    this.random = random;
    this.file = file;
    claim = SqliteFiles.claim(file);
    try {
      transact(/* sync= */ true, new Changes(), tables -> true);
    } catch (SQLException e) {
      close();
      throw new IOException(file + ": " + e.getMessage(), e);
    }
  }

  @Override
  <T> T transactReading(Database.Work<T> work) throws SQLException {
    Tables tables = idleReaders.poll();
    try {
      if (tables == null) {
        tables = new Tables(new Sql(source.getConnection()), clock, random);
        SqliteFiles.prepareToRead(tables.sql);
      }
      tables.sql.connection().setAutoCommit(false);
      T result = tables.read(work);
      tables.sql.connection().setAutoCommit(true);
      idleReaders.push(tables); // The connection that was used last has the warmest cache.
      tables = null;
      return result;
    } finally {
      discard(tables == null ? null : tables.sql);
    }
  }

  @Override
  <T> T transact(boolean sync, Changes changes, Database.Work<T> work) throws SQLException {
    return withWriter(
        tables -> {
          tables.sql.script("PRAGMA synchronous = " + (sync ? "FULL" : "NORMAL"));
          tables.sql.connection().setAutoCommit(false);
          T result = tables.write(changes, work);
          if (sync) {
            size =
                tables
                    .sql
                    .find(row -> new Database.Size(row.getLong(1), row.getLong(2)), SIZE)
                    .orElseThrow();
          }
          tables.sql.connection().setAutoCommit(true);
          return result;
        });
  }

  /** Runs statements on the writing connection, in no transaction. Other writes wait meanwhile. */
  <T> T withWriter(Database.Work<T> work) throws SQLException {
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
    return emptyLog(Duration.ofDays(1));
  }

  /** Gives up if a read of its own lasts longer, since every write waits meanwhile. */
  private boolean emptyLog(Duration patience) {
    try {
      return withWriter(
          tables -> {
            if (!Uninterruptibles.tryAcquireUninterruptibly(readTurns, READERS, patience)) {
              return false;
            }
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

  @Override
  void probe() {
    if (failure().isPresent()) {
      recover();
    } else if (new File(file + "-wal").length() > MAX_LOG_BYTES) {
      emptyLog(Duration.ofMillis(100));
    }
  }

  @Override
  Scrubbing scrubbing() {
    return new Scrubber(this, clock);
  }

  /** Returns the size at the last synced write. */
  @Override
  Database.Size size() {
    return size;
  }

  @Override
  long freeBytes() {
    return file.toFile().getUsableSpace();
  }

  @Override
  void disconnect() {
    idleReaders.forEach(reader -> discard(reader.sql));
    idleReaders.clear();
    discard(writer == null ? null : writer.sql);
    writer = null;
    discard(claim);
  }
}
