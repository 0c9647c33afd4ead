package org.splicesig.federation.internal.store.jdbc;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.google.protobuf.ByteString;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.federation.model.Cursor;

/**
 * Tells each process what the others have written. A write that touches anything appends a row, and
 * every process polls for those. {@code NOTIFY} would need a connection of its own, is lost on a
 * reconnection and does not pass a pooler, so it could only be a hint beside this.
 *
 * <p>Each row has a random tag, so a process also sees if the database has gone back.
 */
final class ChangeFeed {
  private static final Logger LOG = LoggerFactory.getLogger(ChangeFeed.class);

  /** A process that falls further behind looks at everything again. */
  private static final int KEPT = 4096;

  private static final int PAGE = 64;
  private static final String ROWS =
      "SELECT serial, tag, position, epoch, changes, synced FROM change ";

  /** One row. Its cursor is at position 0 unless a node synced the write. */
  private record Entry(
      long serial, long tag, Cursor reached, ByteString changes, boolean isSynced) {}

  private final RandomGenerator random;
  private final Consumer<Changes> listener;

  private volatile Entry seen = new Entry(0, 0, new Cursor(0, 0, 0), ByteString.EMPTY, false);

  /** The furthest that the store is known to have got on its disk. */
  @GuardedBy("this")
  private Cursor durable = seen.reached;

  /** The newest row that is known to have been on the disk. Not every write moves the cursor. */
  @GuardedBy("this")
  private @Nullable Entry lastSynced;

  private volatile boolean hasGoneBack;
  private volatile boolean wasRestored;

  ChangeFeed(RandomGenerator random, Consumer<Changes> listener) {
    this.random = random;
    this.listener = listener;
  }

  synchronized boolean start(Tables tables) throws SQLException {
    ends(tables.sql).forEach(this::see);
    return true;
  }

  boolean hasSeen(long tag) {
    return seen.tag == tag;
  }

  /** Returns whether rows that it had seen are gone, and no write has yet made up for that. */
  boolean hasGoneBack() {
    return hasGoneBack;
  }

  /** Returns whether something that was on the disk has been lost, since this process started. */
  boolean wasRestored() {
    return wasRestored;
  }

  /** Tells the listener of all that is new. The transaction must see no further writes. */
  synchronized boolean catchUp(Tables tables) throws SQLException {
    for (boolean more = true; more; ) {
      List<Entry> page =
          tables.sql.list(
              ChangeFeed::read,
              ROWS + "WHERE serial >= ? ORDER BY serial LIMIT " + PAGE,
              seen.serial);
      if (page.isEmpty() || page.get(0).tag != seen.tag) {
        hasGoneBack |= page.isEmpty() || page.get(0).serial == seen.serial;
        skipToTheEnd(tables);
        break;
      }
      var all = new Changes();
      for (Entry entry : page.subList(1, page.size())) {
        all.add(entry.changes);
      }
      listener.accept(all);
      page.forEach(this::see);
      more = page.size() == PAGE;
    }
    return true;
  }

  @GuardedBy("this")
  private void skipToTheEnd(Tables tables) throws SQLException {
    if ((durable.position() > 0 && !tables.positions.issued(durable))
        || hasLostSynced(tables.sql)) {
      LOG.error(
          "the database has been restored to an earlier state: what was sent, read, revoked or removed since then is undone");
      wasRestored = true;
      durable = new Cursor(0, 0, 0);
      lastSynced = null;
    }
    List<Entry> ends = ends(tables.sql);
    var all = new Changes();
    all.anything = true;
    listener.accept(all);
    ends.forEach(this::see);
  }

  /** Rows are trimmed oldest first, so one that is missing while an older is there was lost. */
  @GuardedBy("this")
  private boolean hasLostSynced(Sql sql) throws SQLException {
    return lastSynced != null
        && sql.find(
                    row -> row.getLong(1),
                    "SELECT tag FROM change WHERE serial <= ? ORDER BY serial DESC LIMIT 1",
                    lastSynced.serial)
                .orElse(lastSynced.tag)
            != lastSynced.tag;
  }

  /**
   * Adds a row to a write that has caught up, and returns what to run once that has committed.
   *
   * @param startsOver whether the write has made up for the database's having gone back
   */
  Runnable append(Tables tables, Changes changes, boolean sync, boolean startsOver)
      throws SQLException {
    ByteString encoded = changes.encode();
    if (encoded.isEmpty()) {
      return () -> {};
    }
    Entry before = seen;
    Cursor reached =
        sync ? tables.positions.cursor(tables.positions.last(), 0) : new Cursor(0, 0, 0);
    var entry = new Entry(before.serial + 1, random.nextLong(), reached, encoded, sync);
    tables.sql.update(
        "INSERT INTO change VALUES (?, ?, ?, ?, ?, ?)",
        entry.serial,
        entry.tag,
        reached.position(),
        reached.epoch(),
        encoded,
        sync);
    return () -> {
      synchronized (this) {
        hasGoneBack &= !startsOver;
        if (seen.tag == before.tag) {
          see(entry);
        }
      }
    };
  }

  /** Adds a row to a write that is no node's, and has changed whom the nodes trust. */
  static void announceTrust(Sql sql, RandomGenerator random) throws SQLException {
    sql.update(
        "INSERT INTO change SELECT max(serial) + 1, ?, 0, 0, ?, 1 FROM change",
        random.nextLong(),
        Changes.ofTrust().encode());
  }

  int trim(Sql sql) throws SQLException {
    return sql.update("DELETE FROM change WHERE serial <= ?", seen.serial - KEPT);
  }

  @GuardedBy("this")
  private void see(Entry entry) {
    seen = entry;
    lastSynced = entry.isSynced ? entry : lastSynced;
    durable = entry.reached.position() > 0 ? entry.reached : durable;
  }

  /** Returns the newest row that was synced, if one is left, and then the newest of all. */
  private static List<Entry> ends(Sql sql) throws SQLException {
    return sql.list(
        ChangeFeed::read,
        ROWS
            + "WHERE serial IN ((SELECT max(serial) FROM change WHERE synced = 1),"
            + " (SELECT max(serial) FROM change)) ORDER BY serial");
  }

  private static Entry read(ResultSet row) throws SQLException {
    return new Entry(
        row.getLong(1),
        row.getLong(2),
        new Cursor(row.getLong(3), row.getLong(4), 0),
        Sql.blob(row, 5),
        row.getBoolean(6));
  }
}
