package org.splicesig.federation.internal.store.jdbc;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Sets;
import com.google.protobuf.ByteString;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import org.splicesig.federation.model.Members;

/** Each conversation's members. */
final class MemberTable {
  private static final int CACHED_ORIGINS = 65_536;

  private final Sql sql;
  private final Cache<String, Members> cache =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(CACHED_ORIGINS)
          .<String, Members>weigher((name, members) -> 4 + members.origins().size())
          .build();

  MemberTable(Sql sql) {
    this.sql = sql;
  }

  Members read(String conversation) throws SQLException {
    ByteString name = Sql.name(conversation);
    return sql.find(
            list ->
                new Members(
                    list.getBoolean(1),
                    sql.list(
                        row -> row.getString(1),
                        "SELECT origin FROM member WHERE conversation = ?",
                        name),
                    list.getBoolean(2),
                    Optional.ofNullable(list.getString(3))),
            "SELECT listed, relay, via FROM member_list WHERE conversation = ?",
            name)
        .orElse(Members.NONE);
  }

  /** For the writing connection only, since no other hears of changes. */
  Members cached(String conversation) throws SQLException {
    Members members = cache.getIfPresent(conversation);
    if (members == null) {
      members = read(conversation);
      cache.put(conversation, members);
    }
    return members;
  }

  void write(String conversation, Members members) throws SQLException {
    ByteString name = Sql.name(conversation);
    Set<String> before = Set.copyOf(cached(conversation).origins());
    Set<String> after = Set.copyOf(members.origins());
    for (String origin : Sets.difference(before, after)) {
      sql.update("DELETE FROM member WHERE conversation = ? AND origin = ?", name, origin);
    }
    for (String origin : Sets.difference(after, before)) {
      sql.queue("INSERT INTO member VALUES (?, ?)", name, origin);
    }
    sql.update("DELETE FROM member_list WHERE conversation = ?", name);
    if (!members.equals(Members.NONE)) {
      sql.update(
          "INSERT INTO member_list VALUES (?, ?, ?, ?)",
          name,
          members.listed(),
          members.relay(),
          members.via().orElse(null));
    }
    cache.put(conversation, members);
  }

  boolean hasRelay() throws SQLException {
    return sql.number("SELECT 1 FROM member_list WHERE relay = 1 LIMIT 1") == 1;
  }
}
