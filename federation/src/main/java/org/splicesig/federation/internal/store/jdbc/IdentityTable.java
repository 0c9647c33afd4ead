package org.splicesig.federation.internal.store.jdbc;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Ordering;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.splicesig.MessageId;

/**
 * The identity and position of every message that was ever published. They never expire, since a
 * peer may forward a message of any age.
 *
 * <p>Identities are random, so an index would have a page rewritten for each. On SQLite new ones
 * are instead appended to a log and held in memory, and go into the index many at a time. Processes
 * that share a store cannot each hold that, so theirs go straight in.
 */
final class IdentityTable {
  static final int MAX_LOGGED = 32_768;

  /** 128 bits of SHA-256 over a leaf's hash and its origin. */
  record Identity(long high, long low) implements Comparable<Identity> {
    static final int BYTES = 2 * Long.BYTES;

    static Identity of(MessageId id) {
      byte[] named = Bytes.concat(id.leafHash(), id.origin().getBytes(US_ASCII));
      return read(ByteBuffer.wrap(Hashing.sha256().hashBytes(named).asBytes()));
    }

    static Identity read(ByteBuffer bytes) {
      return new Identity(bytes.getLong(), bytes.getLong());
    }

    @Override
    public int compareTo(Identity other) {
      return high != other.high ? Long.compare(high, other.high) : Long.compare(low, other.low);
    }
  }

  private final Sql sql;
  private final boolean hasLog;

  /** Each logged identity's position, which is 0 if version 1 of the store logged it. */
  private @Nullable Map<Identity, Long> logged;

  IdentityTable(Sql sql) {
    this.sql = sql;
    hasLog = sql.dialect == Dialect.SQLITE;
    logged = hasLog ? null : Map.of();
  }

  private Map<Identity, Long> logged() throws SQLException {
    if (logged == null) {
      Map<Identity, Long> all = new HashMap<>();
      sql.scan(
          row -> {
            long last = row.getLong(2);
            for (ByteBuffer bytes = ByteBuffer.wrap(row.getBytes(1)); bytes.hasRemaining(); ) {
              all.put(Identity.read(bytes), Math.max(0, last - bytes.remaining() / Identity.BYTES));
            }
            return true;
          },
          "SELECT identities, last FROM identity_log");
      logged = all;
    }
    return logged;
  }

  /** Returns a message's position, or 0 if it is not known. For any connection. */
  long position(Identity identity) throws SQLException {
    if (!hasLog) {
      return find(identity).orElse(0);
    }
    byte[] bytes =
        ByteBuffer.allocate(Identity.BYTES).putLong(identity.high).putLong(identity.low).array();
    return sql.number(
        """
        SELECT coalesce((SELECT position FROM identity WHERE high = ?1 AND low = ?2),
          (SELECT last - (length(identities) - instr(identities, ?3)) / 16 FROM identity_log
           WHERE instr(identities, ?3) ORDER BY rowid DESC LIMIT 1))
        """,
        identity.high,
        identity.low,
        bytes);
  }

  /** For the writing connection. Gives nothing if it is new, and 0 if its position is not known. */
  OptionalLong find(Identity identity) throws SQLException {
    Long recent = logged().get(identity);
    if (recent != null && recent > 0) {
      return OptionalLong.of(recent);
    }
    return sql.find(
            row -> OptionalLong.of(row.getLong(1)),
            "SELECT position FROM identity WHERE high = ? AND low = ?",
            identity.high,
            identity.low)
        .orElse(recent == null ? OptionalLong.empty() : OptionalLong.of(0));
  }

  /** Puts an identity straight into the index. */
  void locate(Identity identity, long position) throws SQLException {
    sql.update(
        "INSERT INTO identity VALUES (?, ?, ?) ON CONFLICT (high, low) DO UPDATE SET position = excluded.position",
        identity.high,
        identity.low,
        position);
  }

  /** For the writing connection. */
  boolean contains(Identity identity) throws SQLException {
    return unknown(List.of(identity)).isEmpty();
  }

  /**
   * For the writing connection. Returns those that it does not have, in a set that may be changed.
   */
  Set<Identity> unknown(List<Identity> some) throws SQLException {
    Set<Identity> rest = new HashSet<>(some);
    rest.removeIf(logged()::containsKey);
    sql.scanIn(
        row -> rest.remove(new Identity(row.getLong(1), row.getLong(2))),
        "SELECT high, low FROM identity WHERE high IN (%s)",
        rest.stream().map(Identity::high).toList());
    return rest;
  }

  /** Adds those of the messages that have consecutive positions up to {@code last}. */
  void add(List<Identity> identities, long last) throws SQLException {
    long position = last - identities.size();
    if (!hasLog) {
      for (Identity identity : identities) {
        insert(identity, ++position);
      }
      return;
    }
    Map<Identity, Long> all = logged();
    for (Identity identity : identities) {
      all.put(identity, ++position);
    }
    if (all.size() < MAX_LOGGED) {
      ByteBuffer bytes = ByteBuffer.allocate(identities.size() * Identity.BYTES);
      identities.forEach(identity -> bytes.putLong(identity.high).putLong(identity.low));
      sql.update("INSERT INTO identity_log VALUES (?, ?)", bytes.array(), last);
    } else {
      index();
    }
  }

  /** Moves the log into the index. */
  void index() throws SQLException {
    Map<Identity, Long> all = logged();
    for (Identity identity : Ordering.<Identity>natural().sortedCopy(all.keySet())) {
      insert(identity, requireNonNull(all.get(identity)));
    }
    sql.update("DELETE FROM identity_log");
    all.clear();
  }

  private void insert(Identity identity, long position) throws SQLException {
    sql.queue(
        "INSERT INTO identity VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
        identity.high,
        identity.low,
        position);
  }
}
