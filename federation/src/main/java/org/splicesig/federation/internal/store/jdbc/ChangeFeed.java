package org.splicesig.federation.internal.store.jdbc;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.google.protobuf.ByteString;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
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
  private static final String ROWS = "SELECT serial, tag, position, epoch, changes FROM change ";

  /** One row. Its cursor is at position 0 unless the write was synced. */
  private record Entry(long serial, long tag, Cursor reached, ByteString changes) {}

  private final RandomGenerator random;
  private final Consumer<Changes> listener;

  private volatile Entry seen = new Entry(0, 0, new Cursor(0, 0, 0), ByteString.EMPTY);

  /** The furthest that the store is known to have got on its disk. */
  @GuardedBy("this")
  private Cursor durable = seen.reached;

  private volatile boolean hasGoneBack;
  private volatile boolean wasRestored;

  /** Takes a listener that may throw, and is then told again. */
  ChangeFeed(RandomGenerator random, Consumer<Changes> listener) {
    this.random = random;
    this.listener = listener;
  }

  synchronized boolean start(Tables tables) throws SQLException {
    see(newest(tables.sql));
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
    if (durable.position() > 0 && !tables.positions.issued(durable)) {
      LOG.error(
          "the database has been restored to an earlier state: what was sent, read, revoked or removed since then is undone");
      wasRestored = true;
      durable = new Cursor(0, 0, 0);
    }
    Entry newest = newest(tables.sql);
    var all = new Changes();
    all.anything = true;
    listener.accept(all);
    see(newest);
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
    var entry = new Entry(before.serial + 1, random.nextLong(), reached, encoded);
    tables.sql.update(
        "INSERT INTO change VALUES (?, ?, ?, ?, ?)",
        entry.serial,
        entry.tag,
        reached.position(),
        reached.epoch(),
        encoded);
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
    var changes = new Changes();
    changes.trust = true;
    sql.update(
        "INSERT INTO change SELECT max(serial) + 1, ?, 0, 0, ? FROM change",
        random.nextLong(),
        changes.encode());
  }

  int trim(Sql sql) throws SQLException {
    return sql.update("DELETE FROM change WHERE serial <= ?", seen.serial - KEPT);
  }

  @GuardedBy("this")
  private void see(Entry entry) {
    seen = entry;
    durable = entry.reached.position() > 0 ? entry.reached : durable;
  }

  private static Entry newest(Sql sql) throws SQLException {
    return sql.find(ChangeFeed::read, ROWS + "ORDER BY serial DESC LIMIT 1").orElseThrow();
  }

  private static Entry read(ResultSet row) throws SQLException {
    return new Entry(
        row.getLong(1),
        row.getLong(2),
        new Cursor(row.getLong(3), row.getLong(4), 0),
        Sql.blob(row, 5));
  }
}
