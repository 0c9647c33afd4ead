package org.splicesig.federation.internal.store.jdbc;

import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Root signatures, each stored once. The schema drops one with the last row that is under it. */
final class RootSignatureTable {
  /** A root signature's row, and the bytes that it has just added to the store. */
  record Use(long id, int newBytes) {}

  private final Sql sql;
  private ByteBuffer lastSignature = ByteBuffer.allocate(0);
  private long lastId;

  /** While only queued statements have followed, nothing can have dropped that row. */
  private long usedAt;

  RootSignatureTable(Sql sql) {
    this.sql = sql;
  }

  /** Counts so many more runs or receipts under a root signature. */
  Use use(ByteString signature, int rows) throws SQLException {
    // Buffers are compared many bytes at a time, and ByteStrings are not.
    ByteBuffer bytes = signature.asReadOnlyByteBuffer();
    if (bytes.equals(lastSignature) && usedAt == sql.flushes()) {
      sql.count("UPDATE root SET uses = uses + ? WHERE id = ?", rows, lastId);
      return new Use(lastId, 0);
    }
    Use use =
        sql.find(
                row -> new Use(row.getLong(1), row.getLong(2) == rows ? signature.size() : 0),
                "INSERT INTO root (uses, hash, signature) VALUES (?, ?, ?)"
                    + " ON CONFLICT (hash) DO UPDATE SET uses = root.uses + excluded.uses RETURNING id, uses",
                rows,
                Hashing.sha256().hashBytes(bytes.duplicate()).asBytes(),
                signature)
            .orElseThrow();
    lastId = use.id();
    lastSignature = bytes;
    usedAt = sql.flushes();
    return use;
  }

  /** Reads signatures by id. */
  Map<Long, ByteString> read(Set<Long> ids) throws SQLException {
    Map<Long, ByteString> all = new HashMap<>();
    sql.scanIn(
        row -> all.put(row.getLong(1), Sql.blob(row, 2)),
        "SELECT id, signature FROM root WHERE id IN (%s)",
        List.copyOf(ids));
    if (all.size() < ids.size()) {
      throw new SQLException("a run has lost its root signature");
    }
    return all;
  }

  /** Counts one fewer, for a row that stays. */
  void release(long id) throws SQLException {
    if (sql.number("UPDATE root SET uses = uses - 1 WHERE id = ? RETURNING uses", id) == 0) {
      sql.update("DELETE FROM root WHERE id = ?", id);
    }
  }
}
