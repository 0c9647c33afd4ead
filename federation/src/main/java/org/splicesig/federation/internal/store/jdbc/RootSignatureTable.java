package org.splicesig.federation.internal.store.jdbc;

import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import java.nio.ByteBuffer;
import java.sql.SQLException;

/** Root signatures, each stored once. The schema drops one with the last row that is under it. */
final class RootSignatureTable {
  /** A root signature's row, and the bytes that it has just added to the store. */
  record Use(long id, int newBytes) {}

  private final Sql sql;
  private ByteBuffer lastSignature = ByteBuffer.allocate(0);
  private long lastId;

  RootSignatureTable(Sql sql) {
    this.sql = sql;
  }

  /** Counts so many more runs or receipts under a root signature. */
  Use use(ByteString signature, int rows) throws SQLException {
    // Buffers are compared many bytes at a time, and ByteStrings are not.
    ByteBuffer bytes = signature.asReadOnlyByteBuffer();
    if (bytes.equals(lastSignature)
        && sql.update("UPDATE root SET uses = uses + ? WHERE id = ?", rows, lastId) > 0) {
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
    return use;
  }

  /**
   * Returns a reader of signatures by id, which reads one once however often in a row it is asked.
   */
  Reader reader() {
    return new Reader();
  }

  /** Counts one fewer, for a row that stays. */
  void release(long id) throws SQLException {
    sql.update("UPDATE root SET uses = uses - 1 WHERE id = ?", id);
    sql.update("DELETE FROM root WHERE id = ? AND uses = 0", id);
  }

  final class Reader {
    private long id;
    private ByteString signature = ByteString.EMPTY;

    ByteString get(long next) throws SQLException {
      if (next != id) {
        signature =
            sql.find(row -> Sql.blob(row, 1), "SELECT signature FROM root WHERE id = ?", next)
                .orElseThrow(() -> new SQLException("a run has lost its root signature"));
        id = next;
      }
      return signature;
    }
  }
}
