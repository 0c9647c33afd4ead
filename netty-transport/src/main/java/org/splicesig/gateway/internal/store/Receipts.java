package org.splicesig.gateway.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import org.splicesig.Message;
import org.splicesig.SignatureParts;
import org.splicesig.SignedMessage;

/** What a client was told for each {@code id}, so that a repeat is told the same. */
public final class Receipts {
  /**
   * The first reply.
   *
   * @param fingerprint of all that the request said of the message
   * @param proof the signature without its root's
   */
  public record Receipt(
      ByteString fingerprint, String origin, ByteString proof, ByteString rootSignature) {
    public static Receipt of(ByteString fingerprint, SignedMessage signed) {
      SignatureParts parts = SignatureParts.of(signed);
      return new Receipt(
          fingerprint,
          signed.origin(),
          UnsafeByteOperations.unsafeWrap(parts.proof()),
          UnsafeByteOperations.unsafeWrap(parts.rootSignature()));
    }

    /** Puts the reply together again, around the message that the repeat has brought. */
    public SignedMessage reply(Message message) {
      return SignedMessage.of(
          origin, message, SignatureParts.join(proof.toByteArray(), rootSignature.toByteArray()));
    }
  }

  /** An id, with the hash of the token that it belongs to. */
  public record Key(String token, String id) {
    /** Short, since each new one lands on a page of the index at random. */
    private ByteString hash() {
      return ByteString.copyFrom(
          Hashing.sha256().hashString(token + " " + id, UTF_8).asBytes(), 0, 16);
    }
  }

  private final Sql sql;
  private final InstantSource clock;
  private final Positions positions;
  private final Roots roots;

  Receipts(Sql sql, InstantSource clock, Positions positions, Roots roots) {
    this.sql = sql;
    this.clock = clock;
    this.positions = positions;
    this.roots = roots;
  }

  public Optional<Receipt> find(Key key) throws SQLException {
    return sql.find(
        row -> new Receipt(Sql.blob(row, 1), row.getString(2), Sql.blob(row, 3), Sql.blob(row, 4)),
        """
        SELECT fingerprint, origin, proof, signature FROM receipt JOIN root ON root.id = receipt.root
        WHERE name = ?
        """,
        key.hash());
  }

  public void add(Map<Key, Receipt> receipts) throws SQLException {
    if (receipts.isEmpty()) {
      return;
    }
    long last = positions.advance(receipts.size());
    long position = last - receipts.size();
    for (Map.Entry<Key, Receipt> entry : receipts.entrySet()) {
      Receipt receipt = entry.getValue();
      sql.update(
          "INSERT INTO receipt VALUES (?, ?, ?, ?, ?, ?, ?)",
          ++position,
          entry.getKey().hash(),
          clock.millis(),
          receipt.fingerprint(),
          receipt.origin(),
          roots.use(receipt.rootSignature(), last),
          receipt.proof());
    }
  }
}
