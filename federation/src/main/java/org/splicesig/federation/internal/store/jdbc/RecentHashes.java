package org.splicesig.federation.internal.store.jdbc;

import com.google.common.primitives.Longs;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;

/**
 * The newest hashes of one of an SQLite store's indexes, which are held in memory before they go
 * into it. Its owner logs them in the order of their positions, and gives them back after a start.
 * For the writing connection.
 *
 * <p>Hashes are random, so one at a time would rewrite a page of the index each. Here they are held
 * in shards, by their place in the index, and the shards are indexed in turn. So neighbours share a
 * page, and no write pays for much more than it has added.
 */
final class RecentHashes {
  /** Maintenance indexes any beyond so many, a little at a time. */
  static final int USUALLY_HELD = 32_768;

  /** Under a load that outruns that, a write indexes any beyond so many. They take about 10 MB. */
  static final int MAX_HELD = 262_144;

  private static final int STEP = 1024;
  private static final int SHARD_BITS = 9;
  private static final int SHARDS = 1 << SHARD_BITS;

  /** Takes hashes into the index. */
  interface Index {
    void insert(List<HashPositions.Entry> sorted) throws SQLException;
  }

  private final Sql sql;
  private final String name;
  private final Index index;
  private final long seed;
  private final HashPositions[] shards = new HashPositions[SHARDS];

  /** All of each shard's hashes that have a position below this are in the index. */
  private final long[] indexedBelow = new long[SHARDS];

  private int nextShard;
  private int held;
  private long end;

  /** Takes the name under which its progress is stored. */
  RecentHashes(Sql sql, String name, Index index, long seed) throws SQLException {
    this.sql = sql;
    this.name = name;
    this.index = index;
    this.seed = seed;
    Arrays.setAll(shards, unused -> new HashPositions(seed));
    sql.find(row -> row.getBytes(1), "SELECT below FROM index_progress WHERE name = ?", name)
        .ifPresent(stored -> ByteBuffer.wrap(stored).asLongBuffer().get(indexedBelow));
    nextShard = Longs.indexOf(indexedBelow, Longs.min(indexedBelow));
    end = Longs.max(indexedBelow);
  }

  /** Returns the least position that the log must still have. */
  long oldestNeeded() {
    return Longs.min(indexedBelow);
  }

  private static int shardOf(long high) {
    return (int) (high >>> (Long.SIZE - SHARD_BITS));
  }

  /** Takes a hash that was logged before the start, unless it is in the index. */
  void recall(long high, long low, long position) {
    if (position >= indexedBelow[shardOf(high)]) {
      add(high, low, position);
    }
  }

  void add(long high, long low, long position) {
    held += shards[shardOf(high)].put(high, low, position) ? 1 : 0;
    end = Math.max(end, position + 1);
  }

  /** Returns the position of a hash that is not in the index yet, or {@link HashPositions#NONE}. */
  long get(long high, long low) {
    return shards[shardOf(high)].get(high, low);
  }

  /** To be called before a commit. Returns whether it has indexed any. */
  boolean makeRoom() throws SQLException {
    return indexDownTo(MAX_HELD);
  }

  /** To be called about once a second. Returns whether it has indexed any. */
  boolean maintain() throws SQLException {
    return indexDownTo(Math.max(USUALLY_HELD, held - STEP));
  }

  /** Indexes shards until it holds no more than so many, and returns whether it held more. */
  boolean indexDownTo(int most) throws SQLException {
    if (held <= most) {
      return false;
    }
    for (; held > most; nextShard = (nextShard + 1) % SHARDS) {
      index.insert(shards[nextShard].sorted());
      held -= shards[nextShard].size();
      shards[nextShard] = new HashPositions(seed);
      indexedBelow[nextShard] = end;
    }
    ByteBuffer progress = ByteBuffer.allocate(SHARDS * Long.BYTES);
    progress.asLongBuffer().put(indexedBelow);
    sql.queue("REPLACE INTO index_progress VALUES (?, ?)", name, progress.array());
    return true;
  }
}
