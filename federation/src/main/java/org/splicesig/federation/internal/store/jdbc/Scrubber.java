package org.splicesig.federation.internal.store.jdbc;

import java.sql.SQLException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.federation.model.FederationException;

/**
 * Removes from the store's files what {@link Retention} has dropped from its tables. For one
 * thread.
 *
 * <p>SQLite overwrites a deleted row with zeros, but leaves two kinds of copy. Those in the
 * write-ahead log go when it is emptied, which is cheap and is done at once. A few more lie in the
 * unused part of pages between which rows have moved. Only a rewrite of the whole file removes
 * those. Writes wait for it, so the larger the store, the less often it is rewritten.
 */
final class Scrubber implements Scrubbing {
  private static final Logger LOG = LoggerFactory.getLogger(Scrubber.class);
  private static final Duration PAUSE_PER_MIB = Duration.ofMinutes(1);
  private static final Duration LONGEST_PAUSE = Duration.ofHours(12);
  private static final int SHRINK_PAGES = 2048;

  /** What {@code PRAGMA auto_vacuum} gives for a file that can be shortened in steps. */
  private static final int INCREMENTAL = 2;

  /**
   * The same for a peer's erasures, for which a rewrite then takes about a hundredth of the time.
   */
  private static final Duration PAUSE_FOR_ERASURES = Duration.ofSeconds(1);

  private final SqliteBackend file;
  private final Database database;
  private final InstantSource clock;

  private final AtomicBoolean dropped = new AtomicBoolean();

  // Both start true, since the last run may have ended before it had scrubbed.
  private boolean logHasCopies = true;
  private boolean pagesHaveCopies = true;

  /** Whether the file has been shortened in the log alone, which gives the disk nothing yet. */
  private boolean logHasRoom;

  private boolean started;
  private long rewrittenAt;

  Scrubber(SqliteBackend file, InstantSource clock) {
    this.file = file;
    database = new Database(file);
    this.clock = clock;
    rewrittenAt = clock.millis();
  }

  @Override
  public void noteDrop() {
    dropped.set(true);
  }

  /** Gives back some of the room that has been freed, and returns whether there is more. */
  private boolean shrinkOnly() {
    boolean more = dropped.getAndSet(false) && database.write(tables -> shrink(tables.sql));
    if (more) {
      noteDrop();
      logHasRoom = true;
    } else if (logHasRoom) {
      logHasRoom = !file.emptyLog();
    }
    return more;
  }

  @Override
  public synchronized boolean step(boolean expires) {
    if (unscrubbed() > 0
        && Math.abs(clock.millis() - rewrittenAt)
            >= PAUSE_FOR_ERASURES.toMillis() * (1 + (file.size().used() >> 20))) {
      Optional<String> unused = scrubErasures();
    }
    return expires ? scrubExpired() : shrinkOnly();
  }

  @Override
  public synchronized void scrubNow() {
    Optional<String> failure = unscrubbed() > 0 ? scrubErasures() : Optional.empty();
    if (failure.isPresent()) {
      throw new FederationException(
          FederationException.Reason.STORE_FAILING,
          "the messages are erased, but copies stay in the store's files for now: "
              + failure.get());
    }
  }

  private long unscrubbed() {
    return database.read(tables -> tables.sql.number("SELECT unscrubbed FROM counter"));
  }

  /** Returns why it could not. The count is lowered last, so after a crash all is done again. */
  private Optional<String> scrubErasures() {
    long erasures =
        database.write(
            tables -> {
              new MessageCopies(tables).cutErased();
              return tables.sql.number("SELECT unscrubbed FROM counter");
            });
    Optional<String> failure = rewrite();
    if (failure.isEmpty() && !file.emptyLog()) {
      return Optional.of("a backup is reading the store");
    }
    if (failure.isEmpty()) {
      database.change(
          tables -> tables.sql.update("UPDATE counter SET unscrubbed = unscrubbed - ?", erasures));
    }
    return failure;
  }

  private boolean scrubExpired() {
    if (dropped.getAndSet(false)) {
      logHasCopies = true;
      pagesHaveCopies = true;
    }
    // A file that cannot be shortened was written without zeros too, and cannot wait its turn.
    boolean unscrubbed = !started && !database.write(tables -> canShrink(tables.sql));
    if (unscrubbed) {
      database.change(tables -> tables.conversations.forgetAllEmpty());
    }
    started = true;
    if (unscrubbed || (pagesHaveCopies && isRewriteDue())) {
      Optional<String> unused = rewrite();
    }
    if (!logHasCopies) {
      return false;
    }
    if (database.write(tables -> shrink(tables.sql))) {
      return true;
    }
    logHasCopies = !file.emptyLog();
    return false;
  }

  private static boolean canShrink(Sql sql) throws SQLException {
    return sql.number("SELECT auto_vacuum FROM pragma_auto_vacuum") == INCREMENTAL;
  }

  /** Cuts some free pages off the file, and returns whether there were any. */
  private static boolean shrink(Sql sql) throws SQLException {
    if (!canShrink(sql) || sql.number("SELECT freelist_count FROM pragma_freelist_count") == 0) {
      return false;
    }
    sql.script("PRAGMA incremental_vacuum(" + SHRINK_PAGES + ")");
    return true;
  }

  private boolean isRewriteDue() {
    long pause = PAUSE_PER_MIB.toMillis() * (1 + (file.size().used() >> 20));
    // Either way, so that a clock which steps back puts nothing off.
    return Math.abs(clock.millis() - rewrittenAt) >= Math.min(pause, LONGEST_PAUSE.toMillis());
  }

  /** The store works without it, so a failure is logged, and waits for the next turn. */
  private Optional<String> rewrite() {
    rewrittenAt = clock.millis();
    try {
      // One copy is a temporary file, and the other is in the log.
      long needed = 2 * file.size().used();
      if (file.freeBytes() < needed) {
        throw new SQLException("that takes " + needed + " free bytes on its disk");
      }
      logHasCopies = true;
      file.withWriter(
          tables -> {
            tables.sql.script(
                """
                PRAGMA auto_vacuum = INCREMENTAL;
                PRAGMA temp_store = FILE;
                VACUUM;
                PRAGMA temp_store = MEMORY;
                """);
            return true;
          });
      pagesHaveCopies = false;
      return Optional.empty();
    } catch (SQLException e) {
      LOG.warn("dropped text may stay in the store, which cannot be rewritten: {}", e.getMessage());
      return Optional.of("it cannot be rewritten: " + e.getMessage());
    }
  }
}
