package org.splicesig.federation.internal.store.jdbc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.splicesig.MessageId;

/**
 * The identity and position of every message that was ever published. They never expire, since a
 * peer may forward a message of any age.
 *
 * <p>On SQLite new ones wait in an {@link IdentityLog}. Processes that share a store cannot each
 * hold that, so theirs go straight into the index.
 */
final class IdentityTable {

  /** 128 bits of SHA-256 over a leaf's hash and its origin. */
  record Identity(long high, long low) {
    static final int BYTES = 2 * Long.BYTES;

    static Identity of(MessageId id) {
      byte[] named = Bytes.concat(id.leafHash(), id.origin().getBytes(US_ASCII));
      return read(ByteBuffer.wrap(Hashing.sha256().hashBytes(named).asBytes()));
    }

    static Identity read(ByteBuffer bytes) {
      return new Identity(bytes.getLong(), bytes.getLong());
    }
  }

  private final Sql sql;
  private final RandomGenerator random;
  private final boolean hasLog;

  private @Nullable IdentityLog log;

  IdentityTable(Sql sql, RandomGenerator random) {
    this.random = random;
    this.sql = sql;
    hasLog = sql.dialect == Dialect.SQLITE;
  }

  private IdentityLog log() throws SQLException {
    if (log == null) {
      log = new IdentityLog(sql, this::insert, random.nextLong());
    }
    return log;
  }

  /** To be called before a commit. */
  void flush() throws SQLException {
    if (log != null) {
      log.flush();
    }
  }

  void maintain() throws SQLException {
    if (log != null) {
      log.maintain();
    }
  }

  /** Returns a message's position, or 0 if it is not known. For any connection. */
  long position(Identity identity) throws SQLException {
    if (!hasLog) {
      return find(identity).orElse(0);
    }
    flush();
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
    long recent = hasLog ? log().get(identity) : HashPositions.NONE;
    if (recent > 0) {
      return OptionalLong.of(recent);
    }
    return sql.find(
            row -> OptionalLong.of(row.getLong(1)),
            "SELECT position FROM identity WHERE high = ? AND low = ?",
            identity.high,
            identity.low)
        .orElse(recent == HashPositions.NONE ? OptionalLong.empty() : OptionalLong.of(0));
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
    if (hasLog) {
      IdentityLog recent = log();
      rest.removeIf(identity -> recent.get(identity) != HashPositions.NONE);
    }
    sql.scanIn(
        row -> rest.remove(new Identity(row.getLong(1), row.getLong(2))),
        hasLog
            ? "SELECT high, low FROM (VALUES %s) CROSS JOIN identity ON high = column1"
            : "SELECT high, low FROM identity WHERE high IN (%s)",
        Longs.asList(rest.stream().mapToLong(Identity::high).sorted().toArray()));
    return rest;
  }

  /** Adds those of the messages that have consecutive positions up to {@code last}. */
  void add(List<Identity> identities, long last) throws SQLException {
    if (hasLog) {
      log().add(identities, last);
      return;
    }
    long position = last - identities.size();
    List<HashPositions.Entry> entries = new ArrayList<>(identities.size());
    for (Identity identity : identities) {
      entries.add(new HashPositions.Entry(identity.high, identity.low, ++position));
    }
    insert(entries);
  }

  /** Moves the log into the index. */
  void index() throws SQLException {
    log().indexAll();
  }

  private void insert(List<HashPositions.Entry> entries) throws SQLException {
    sql.insertAll(
        "INSERT INTO identity VALUES %s ON CONFLICT DO NOTHING",
        Lists.transform(entries, each -> new Object[] {each.high(), each.low(), each.position()}));
  }
}
