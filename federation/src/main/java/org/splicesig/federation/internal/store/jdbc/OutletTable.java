package org.splicesig.federation.internal.store.jdbc;

import com.google.common.base.Splitter;
import com.google.protobuf.ByteString;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import org.splicesig.KeyId;
import org.splicesig.federation.internal.store.Outboxes;
import org.splicesig.federation.internal.wire.OutboxPlace;

/** Each peer's place among the dispatches, and how much lies ahead of it. */
final class OutletTable {
  /** One peer's row. The schema says what each part is. */
  record Outlet(
      long head,
      OutboxPlace acknowledged,
      long quiet,
      long dropped,
      long droppedByVersion1,
      Outboxes.Totals waiting,
      long salt,
      Set<KeyId> stale,
      ByteString lastId) {
    static final Outlet NONE =
        new Outlet(
            0,
            OutboxPlace.START,
            0,
            0,
            0,
            new Outboxes.Totals(0, 0),
            0,
            Set.of(),
            ByteString.EMPTY);

    boolean isDone() {
      return acknowledged.through() >= head;
    }
  }

  /** What one transaction has queued for a peer. */
  private static final class Growth {
    final long after;
    long head;
    long messages;
    long bytes;

    Growth(long after) {
      this.after = after;
    }
  }

  private final Sql sql;
  private final RandomGenerator random;
  private final Consumer<String> onQueued;
  private final Map<String, Growth> growth = new HashMap<>();

  OutletTable(Sql sql, RandomGenerator random, Consumer<String> onQueued) {
    this.random = random;
    this.sql = sql;
    this.onQueued = onQueued;
  }

  Outlet get(String peer) throws SQLException {
    return sql.find(
            row ->
                new Outlet(
                    row.getLong(1),
                    new OutboxPlace(row.getLong(2), row.getLong(3)),
                    row.getLong(4),
                    row.getLong(5),
                    row.getLong(6),
                    new Outboxes.Totals(row.getLong(7), row.getLong(8)),
                    row.getLong(9),
                    Splitter.on(',')
                        .omitEmptyStrings()
                        .splitToStream(row.getString(10))
                        .map(id -> new KeyId(Long.parseLong(id)))
                        .collect(Collectors.toSet()),
                    ByteString.fromHex(row.getString(11))),
            """
            SELECT head, acknowledged, within, quiet, dropped, dropped_1, messages, bytes, salt, stale,
            last_id FROM outlet WHERE peer = ?
            """,
            peer)
        .orElse(Outlet.NONE);
  }

  /** Notes a new dispatch, which {@link #flush} writes once for each peer. */
  void grow(String peer, long position, int messages, long bytes) {
    Growth more =
        growth.computeIfAbsent(peer, unused -> new Growth(position - Math.max(1, messages)));
    more.head = position;
    more.messages += messages;
    more.bytes += bytes;
  }

  /** To be called before a transaction commits. */
  void flush() throws SQLException {
    for (Map.Entry<String, Growth> entry : growth.entrySet()) {
      Growth more = entry.getValue();
      sql.queue(
"""
INSERT INTO outlet (peer, head, quiet, messages, bytes) VALUES (?, ?, ?, ?, ?)
ON CONFLICT (peer) DO UPDATE SET head = excluded.head,
  quiet = CASE WHEN outlet.acknowledged >= outlet.head THEN excluded.quiet ELSE outlet.quiet END,
  messages = outlet.messages + excluded.messages, bytes = outlet.bytes + excluded.bytes
""",
          entry.getKey(),
          more.head,
          more.after,
          more.messages,
          more.bytes);
      onQueued.accept(entry.getKey());
    }
    growth.clear();
  }

  /** Moves a peer's place, either way, and adds {@code change} to what is waiting. */
  void move(String peer, OutboxPlace place, ByteString lastId, Outboxes.Totals change)
      throws SQLException {
    sql.update(
        """
        UPDATE outlet SET quiet = CASE WHEN ?2 < acknowledged THEN 0 ELSE quiet END,
          acknowledged = ?2, within = ?3,
        last_id = ?4, messages = messages + ?5, bytes = bytes + ?6 WHERE peer = ?1
        """,
        peer,
        place.through(),
        place.within(),
        HexFormat.of().formatHex(lastId.toByteArray()),
        change.messages(),
        change.bytes());
  }

  void setStale(String peer, Set<KeyId> stale) throws SQLException {
    String ids =
        stale.stream().map(key -> Long.toString(key.value())).collect(Collectors.joining(","));
    sql.update("UPDATE outlet SET stale = ? WHERE peer = ?", ids, peer);
  }

  /** Makes every id that the peer has been given one that this store never issued. */
  void forgetIds(String peer) throws SQLException {
    sql.update("UPDATE outlet SET salt = ? WHERE peer = ?", random.nextLong(), peer);
  }

  void dropThrough(String peer, long position) throws SQLException {
    sql.update("UPDATE outlet SET dropped = ?1 WHERE peer = ?2 AND dropped < ?1", position, peer);
  }

  /** Returns the origins for which anything is kept, whether or not they are still peers. */
  List<String> withDispatches() throws SQLException {
    return sql.list(row -> row.getString(1), "SELECT peer FROM outlet WHERE dropped < head");
  }
}
