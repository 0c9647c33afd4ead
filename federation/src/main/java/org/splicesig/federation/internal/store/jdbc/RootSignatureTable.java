package org.splicesig.federation.internal.store.jdbc;

import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import java.nio.ByteBuffer;
import java.sql.SQLException;

/** Root signatures, each stored once, however many runs and receipts are under it. */
final class RootSignatureTable {
  private final Sql sql;
  private ByteBuffer lastSignature = ByteBuffer.allocate(0);
  private long lastId;
  private long lastPosition;

  RootSignatureTable(Sql sql) {
    this.sql = sql;
  }

  /** Returns the id of a root signature, which stays while anything up to {@code position} does. */
  long use(ByteString signature, long position) throws SQLException {
    // Buffers are compared many bytes at a time, and ByteStrings are not.
    ByteBuffer bytes = signature.asReadOnlyByteBuffer();
    // A position is issued once, so no retention has run since the last use of the same one.
    boolean stored =
        bytes.equals(lastSignature)
            && (position == lastPosition
                || sql.update("UPDATE root SET used = ? WHERE id = ?", position, lastId) > 0);
    if (!stored) {
      lastId =
          sql.number(
              "INSERT INTO root (used, hash, signature) VALUES (?, ?, ?)"
                  + " ON CONFLICT (hash) DO UPDATE SET used = excluded.used RETURNING id",
              position,
              Hashing.sha256().hashBytes(bytes.duplicate()).asBytes(),
              signature);
      lastSignature = bytes;
    }
    lastPosition = position;
    return lastId;
  }
}
