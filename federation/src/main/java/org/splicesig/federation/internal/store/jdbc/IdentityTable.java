package org.splicesig.federation.internal.store.jdbc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.collect.Ordering;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.splicesig.MessageId;

/**
 * The identity of every message that was ever published. They never expire, since a peer may
 * forward a message of any age.
 *
 * <p>Identities are random, so an index would have a page rewritten for each. New ones are instead
 * appended to a log and held in memory, and go into the index many at a time.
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
  private @Nullable Set<Identity> logged;

  IdentityTable(Sql sql) {
    this.sql = sql;
  }

  private Set<Identity> logged() throws SQLException {
    if (logged == null) {
      Set<Identity> all = new HashSet<>();
      for (byte[] row : sql.list(row -> row.getBytes(1), "SELECT identities FROM identity_log")) {
        for (ByteBuffer bytes = ByteBuffer.wrap(row); bytes.hasRemaining(); ) {
          all.add(Identity.read(bytes));
        }
      }
      logged = all;
    }
    return logged;
  }

  boolean contains(Identity identity) throws SQLException {
    return logged().contains(identity)
        || sql.number(
                "SELECT 1 FROM identity WHERE high = ? AND low = ?", identity.high, identity.low)
            == 1;
  }

  void add(Collection<Identity> identities) throws SQLException {
    Set<Identity> all = logged();
    all.addAll(identities);
    if (all.size() < MAX_LOGGED) {
      ByteBuffer bytes = ByteBuffer.allocate(identities.size() * Identity.BYTES);
      identities.forEach(identity -> bytes.putLong(identity.high).putLong(identity.low));
      sql.update("INSERT INTO identity_log VALUES (?)", (Object) bytes.array());
    } else {
      index();
    }
  }

  /** Moves the log into the index. */
  void index() throws SQLException {
    Set<Identity> all = logged();
    for (Identity identity : Ordering.<Identity>natural().sortedCopy(all)) {
      sql.update("INSERT OR IGNORE INTO identity VALUES (?, ?)", identity.high, identity.low);
    }
    sql.update("DELETE FROM identity_log");
    all.clear();
  }
}
