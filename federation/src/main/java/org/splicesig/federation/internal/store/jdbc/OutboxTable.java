package org.splicesig.federation.internal.store.jdbc;

import com.google.protobuf.ByteString;
import java.sql.SQLException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.KeyId;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.wire.BatchId;
import org.splicesig.federation.internal.wire.Bundles;
import org.splicesig.federation.internal.wire.Resumption;

/**
 * Each peer's batches, in order. Those that are acknowledged are kept for a while, for a peer that
 * is restored from a backup or a key that is revoked; the others are never dropped.
 */
final class OutboxTable {
  private static final int PAGE_BYTES = 1 << 20;

  /** About what a row and its index take beside the bundle. */
  private static final int ROW_BYTES = 128;

  private static final Duration PROMPT = Duration.ofMinutes(10);

  /** What a peer has not acknowledged. */
  record Totals(long messages, long bytes) {}

  private final Sql sql;
  private final InstantSource clock;
  private final RandomGenerator random;
  private final Consumer<String> onQueued;

  OutboxTable(Sql sql, InstantSource clock, RandomGenerator random, Consumer<String> onQueued) {
    this.onQueued = onQueued;
    this.sql = sql;
    this.clock = clock;
    this.random = random;
  }

  Totals totals(String peer) throws SQLException {
    return sql.find(
            row -> new Totals(row.getLong(1), row.getLong(2)),
            "SELECT head - acknowledged, waiting_bytes FROM outlet WHERE peer = ?",
            peer)
        .orElse(new Totals(0, 0));
  }

  /** Queues a bundle that fits a frame. */
  void append(String peer, Bundle bundle, @Nullable KeyId ownKey) throws SQLException {
    long position =
        sql.number(
            "INSERT INTO outlet (peer, head) VALUES (?, ?)"
                + " ON CONFLICT DO UPDATE SET head = head + excluded.head RETURNING head",
            peer,
            bundle.messages().size());
    insert(peer, position, bundle, ownKey);
    onQueued.accept(peer);
    if (ownKey == null) {
      sql.update("INSERT OR IGNORE INTO forwarded VALUES (?, ?)", peer, bundle.origin());
    }
  }

  /** Returns the origins whose messages have ever been forwarded to a peer. */
  List<String> forwarded(String peer) throws SQLException {
    return sql.list(row -> row.getString(1), "SELECT origin FROM forwarded WHERE peer = ?", peer);
  }

  private void insert(String peer, long position, Bundle bundle, @Nullable KeyId ownKey)
      throws SQLException {
    ByteString encoded = Bundles.encode(bundle);
    int size = encoded.size() + ROW_BYTES;
    sql.update(
        "INSERT INTO outbox VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        peer,
        position,
        random.nextLong(),
        size,
        clock.millis(),
        ownKey == null ? null : ownKey.value(),
        bundle.origin(),
        encoded);
    sql.update("UPDATE outlet SET waiting_bytes = waiting_bytes + ? WHERE peer = ?", size, peer);
  }

  /** Returns the next batches: at least one if there is any, and about a full frame's worth. */
  List<Store.Queued> after(String peer, long position) throws SQLException {
    List<Store.Queued> batches = new ArrayList<>();
    var left = new PageBudget(Bundles.MAX_MESSAGES, PAGE_BYTES);
    sql.scan(
        row -> {
          var id = new BatchId(row.getLong(1), row.getLong(2));
          KeyId ownKey = row.getObject(3) == null ? null : new KeyId(row.getLong(3));
          ByteString bundle = Sql.blob(row, 5);
          batches.add(new Store.Queued(id, row.getString(4), bundle, ownKey));
          return left.take(1, bundle.size());
        },
        "SELECT position, tag, own_key, origin, bundle FROM outbox"
            + " WHERE peer = ? AND position > ? ORDER BY position",
        peer,
        position);
    return batches;
  }

  /**
   * Decides where a link goes on. Batches from the first that a stale key signed get new tags, so
   * that the peer cannot name them: they all go again, in order, even if this link breaks first.
   */
  Resumption resume(String peer, BatchId named, Collection<KeyId> stale) throws SQLException {
    for (KeyId key : stale) {
      sql.update(
          """
          UPDATE outbox SET tag = random() WHERE peer = ?1
            AND position >= (SELECT min(position) FROM outbox WHERE peer = ?1 AND own_key = ?2)
          """,
          peer,
          key.value());
    }
    long kept =
        sql.number(
            "SELECT 1 FROM outbox WHERE peer = ? AND position = ? AND tag = ?",
            peer,
            named.position(),
            named.tag());
    BatchId dropped =
        sql.find(
                row -> new BatchId(row.getLong(1), row.getLong(2)),
                "SELECT dropped, dropped_tag FROM outlet WHERE peer = ?",
                peer)
            .orElse(BatchId.NONE);
    Resumption resumption = Resumption.of(named, kept == 1, dropped);
    acknowledge(peer, resumption.after());
    return resumption;
  }

  /** Moves the line between what is kept and what is waiting, either way. */
  void acknowledge(String peer, long position) throws SQLException {
    long before = sql.number("SELECT acknowledged FROM outlet WHERE peer = ?", peer);
    // A batch that waited out an outage is kept from now on. The others are not worth a rewrite.
    sql.update(
        "UPDATE outbox SET at = ?4 WHERE peer = ?1 AND position > ?2 AND position <= ?3 AND at < ?4 - ?5",
        peer,
        before,
        position,
        clock.millis(),
        PROMPT.toMillis());
    sql.update(
        "UPDATE outlet SET acknowledged = ?2, waiting_bytes = waiting_bytes - ?3,"
            + " kept_bytes = kept_bytes + ?3 WHERE peer = ?1",
        peer,
        position,
        bytes(peer, before, position) - bytes(peer, position, before));
  }

  private long bytes(String peer, long after, long through) throws SQLException {
    return sql.number(
        "SELECT sum(size) FROM outbox WHERE peer = ? AND position > ? AND position <= ?",
        peer,
        after,
        through);
  }

  /** Puts bundles of the same messages in the place of the waiting batches after a position. */
  void replace(String peer, long after, List<Cutter> bundles) throws SQLException {
    long through = after + bundles.stream().mapToLong(it -> it.messages().size()).sum();
    sql.update(
        "UPDATE outlet SET waiting_bytes = waiting_bytes - ? WHERE peer = ?",
        bytes(peer, after, through),
        peer);
    sql.update(
        "DELETE FROM outbox WHERE peer = ? AND position > ? AND position <= ?",
        peer,
        after,
        through);
    long position = after;
    for (Cutter whole : bundles) {
      for (Bundle batch : Bundles.forFrames(whole, 0, whole.messages().size())) {
        position += batch.messages().size();
        insert(peer, position, batch, whole.inspection().keyId());
      }
    }
  }

  /**
   * Drops acknowledged batches, oldest first, until the outbox is within its quota, and a part of
   * those from before a time. Returns whether it dropped any.
   */
  boolean trim(String peer, long quota, long before) throws SQLException {
    long excess =
        sql.number("SELECT waiting_bytes + kept_bytes - ? FROM outlet WHERE peer = ?", quota, peer);
    List<BatchId> dropped = new ArrayList<>();
    long[] freed = {0};
    sql.scan(
        row -> {
          if (freed[0] >= excess && row.getLong(4) >= before) {
            return false;
          }
          dropped.add(new BatchId(row.getLong(1), row.getLong(2)));
          freed[0] += row.getLong(3);
          return freed[0] < Math.max(excess, Retention.STEP_BYTES);
        },
        """
        SELECT position, tag, size, at FROM outbox WHERE peer = ?1
          AND position <= (SELECT acknowledged FROM outlet WHERE peer = ?1) ORDER BY position
        """,
        peer);
    if (dropped.isEmpty()) {
      return false;
    }
    BatchId last = dropped.get(dropped.size() - 1);
    sql.update("DELETE FROM outbox WHERE peer = ? AND position <= ?", peer, last.position());
    sql.update(
        "UPDATE outlet SET dropped = ?, dropped_tag = ?, kept_bytes = kept_bytes - ? WHERE peer = ?",
        last.position(),
        last.tag(),
        freed[0],
        peer);
    return true;
  }

  /** Returns every origin that has had an outbox, whether or not it is still a peer. */
  List<String> peers() throws SQLException {
    return sql.list(row -> row.getString(1), "SELECT peer FROM outlet");
  }
}
