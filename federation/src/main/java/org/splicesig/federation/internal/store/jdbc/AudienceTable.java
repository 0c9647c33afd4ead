package org.splicesig.federation.internal.store.jdbc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.Splitter;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.hash.Hashing;
import java.sql.SQLException;
import java.util.List;

/** Sets of peers, each stored once however many messages go to it. A row never changes. */
final class AudienceTable {
  private static final int CACHED_PEERS = 32_768;

  private final Sql sql;
  private final Cache<Long, ImmutableSortedSet<String>> byId =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(CACHED_PEERS)
          .<Long, ImmutableSortedSet<String>>weigher((id, peers) -> 1 + peers.size())
          .build();
  private final Cache<List<String>, Long> byPeers =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(CACHED_PEERS)
          .<List<String>, Long>weigher((peers, id) -> 1 + peers.size())
          .build();

  AudienceTable(Sql sql) {
    this.sql = sql;
  }

  /** Returns the id for some origins, which must be sorted. */
  long id(List<String> peers) throws SQLException {
    Long id = byPeers.getIfPresent(peers);
    // The schema drops one that nothing names any more.
    if (id == null || sql.number("SELECT 1 FROM audience_use WHERE id = ?", id) == 0) {
      String text = String.join(",", peers);
      byte[] hash = Hashing.sha256().hashString(text, US_ASCII).asBytes();
      sql.update(
          "INSERT INTO audience (hash, peers) VALUES (?, ?) ON CONFLICT DO NOTHING", hash, text);
      id = sql.number("SELECT id FROM audience WHERE hash = ?", (Object) hash);
      byPeers.put(peers, id);
    }
    return id;
  }

  ImmutableSortedSet<String> peers(long id) throws SQLException {
    ImmutableSortedSet<String> peers = byId.getIfPresent(id);
    if (peers == null) {
      String text =
          sql.find(row -> row.getString(1), "SELECT peers FROM audience WHERE id = ?", id)
              .orElseThrow(() -> new SQLException("a message has lost its audience"));
      peers = ImmutableSortedSet.copyOf(Splitter.on(',').omitEmptyStrings().split(text));
      byId.put(id, peers);
    }
    return peers;
  }
}
