package org.splicesig.federation.internal.store.jdbc;

import com.google.common.collect.ImmutableSortedMap;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.splicesig.federation.internal.store.jdbc.IdentityTable.Identity;

/**
 * The newest identities of an SQLite store, which are appended to a log and held in memory before
 * they go into the index. For the writing connection.
 *
 * <p>Identities are random, so one at a time would rewrite a page of the index each. Here they are
 * held in shards, by their place in the index. Once the log is full, the shards are indexed in
 * turn, each as the log gains as many again. So neighbours share a page, and no write pays for much
 * more than it has added.
 */
final class IdentityLog {
  static final int MAX_HELD = 32_768;
  private static final int SHARD_BITS = 7;
  private static final int SHARDS = 1 << SHARD_BITS;

  /** Takes identities into the index, where some may be already. */
  interface Index {
    void insert(Identity identity, long position) throws SQLException;
  }

  private final Sql sql;
  private final Index index;

  /** Each identity's position, which is 0 if version 1 of the store logged it. */
  private final List<Map<Identity, Long>> shards =
      Stream.<Map<Identity, Long>>generate(HashMap::new).limit(SHARDS).toList();

  /** The last position that had been logged when each shard was indexed; 0 if it has not been. */
  private final long[] indexedThrough = new long[SHARDS];

  private int nextShard;
  private int held;

  /** These have consecutive positions up to {@link #last}, and are to be one row. */
  private final List<Identity> unwritten = new ArrayList<>();

  private long last;

  /** Reads the log. It does not say which shards were indexed, so a full one is indexed whole. */
  IdentityLog(Sql sql, Index index) throws SQLException {
    this.sql = sql;
    this.index = index;
    sql.scan(
        row -> {
          long end = row.getLong(2);
          for (ByteBuffer bytes = ByteBuffer.wrap(row.getBytes(1)); bytes.hasRemaining(); ) {
            hold(Identity.read(bytes), Math.max(0, end - bytes.remaining() / Identity.BYTES));
          }
          return true;
        },
        "SELECT identities, last FROM identity_log");
    if (held >= MAX_HELD) {
      indexAll();
    }
  }

  private Map<Identity, Long> shardOf(Identity identity) {
    return shards.get((int) (identity.high() >>> (Long.SIZE - SHARD_BITS)));
  }

  private void hold(Identity identity, long position) {
    held += shardOf(identity).put(identity, position) == null ? 1 : 0;
  }

  /** Returns the position of an identity that may not be in the index yet, or null. */
  @Nullable Long get(Identity identity) {
    return shardOf(identity).get(identity);
  }

  /** Adds those of the messages that have consecutive positions up to {@code end}. */
  void add(List<Identity> identities, long end) throws SQLException {
    long position = end - identities.size();
    if (position != last) {
      flush();
    }
    for (Identity identity : identities) {
      hold(identity, ++position);
    }
    unwritten.addAll(identities);
    last = end;
  }

  /** Writes what has been added. To be called before the log is read, and before a commit. */
  void flush() throws SQLException {
    if (unwritten.isEmpty()) {
      return;
    }
    ByteBuffer bytes = ByteBuffer.allocate(unwritten.size() * Identity.BYTES);
    unwritten.forEach(identity -> bytes.putLong(identity.high()).putLong(identity.low()));
    unwritten.clear();
    sql.queue("INSERT INTO identity_log VALUES (?, ?)", bytes.array(), last);
    while (held >= MAX_HELD) {
      indexNextShard();
      // The next shard has waited longest, so all that was logged before its last turn is indexed.
      if (indexedThrough[nextShard] > 0) {
        sql.update(
            "DELETE FROM identity_log WHERE rowid < (SELECT rowid FROM identity_log WHERE last >= ? ORDER BY rowid LIMIT 1)",
            indexedThrough[nextShard]);
      }
    }
  }

  private void indexNextShard() throws SQLException {
    Map<Identity, Long> shard = shards.get(nextShard);
    for (Map.Entry<Identity, Long> each : ImmutableSortedMap.copyOf(shard).entrySet()) {
      index.insert(each.getKey(), each.getValue());
    }
    held -= shard.size();
    shard.clear();
    indexedThrough[nextShard] = last;
    nextShard = (nextShard + 1) % SHARDS;
  }

  /** Moves the whole log into the index. */
  void indexAll() throws SQLException {
    for (int i = 0; i < SHARDS; i++) {
      indexNextShard();
    }
    unwritten.clear();
    sql.update("DELETE FROM identity_log");
  }
}
