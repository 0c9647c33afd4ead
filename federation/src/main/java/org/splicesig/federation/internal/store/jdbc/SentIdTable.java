package org.splicesig.federation.internal.store.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.splicesig.Message;
import org.splicesig.SignatureParts;
import org.splicesig.SignedMessage;
import org.splicesig.federation.model.Draft;

/** What a sender was answered for each id, so that a repeat is answered the same. */
final class SentIdTable {
  /**
   * The answer to the first draft with an id.
   *
   * @param fingerprint a hash of that draft's message, conversation and destinations
   * @param proof the signature without its root signature
   */
  record FirstAnswer(
      ByteString fingerprint, String origin, ByteString proof, ByteString rootSignature) {
    static FirstAnswer of(Draft draft, SignedMessage signed) {
      SignatureParts parts = SignatureParts.of(signed);
      return new FirstAnswer(
          fingerprintOf(draft),
          signed.origin(),
          UnsafeByteOperations.unsafeWrap(parts.proof()),
          UnsafeByteOperations.unsafeWrap(parts.rootSignature()));
    }

    boolean isFor(Draft draft) {
      return fingerprint.equals(fingerprintOf(draft));
    }

    /** Puts the answer together again, around the message that the repeat has brought. */
    SignedMessage around(Message message) {
      return SignedMessage.of(
          origin, message, SignatureParts.join(proof.toByteArray(), rootSignature.toByteArray()));
    }

    /**
     * An origin has no space, and a digest has one length, so no two drafts hash the same bytes.
     */
    private static ByteString fingerprintOf(Draft draft) {
      return ByteString.copyFrom(
          Hashing.sha256()
              .newHasher()
              .putBytes(draft.message().digest())
              .putString(
                  (draft.to() == null ? "*" : String.join(",", draft.to()))
                      + " "
                      + draft.message().context(),
                  UTF_8)
              .hash()
              .asBytes());
    }
  }

  private final Sql sql;
  private final InstantSource clock;
  private final PositionCounter positions;
  private final RootSignatureTable roots;

  SentIdTable(Sql sql, InstantSource clock, PositionCounter positions, RootSignatureTable roots) {
    this.sql = sql;
    this.clock = clock;
    this.positions = positions;
    this.roots = roots;
  }

  /** Short, since each new one lands on a page of the index at random. */
  private static ByteString hash(String id) {
    return ByteString.copyFrom(Hashing.sha256().hashString(id, UTF_8).asBytes(), 0, 16);
  }

  Optional<FirstAnswer> find(String id) throws SQLException {
    return sql.find(
        row ->
            new FirstAnswer(Sql.blob(row, 1), row.getString(2), Sql.blob(row, 3), Sql.blob(row, 4)),
        """
        SELECT fingerprint, origin, proof, signature FROM receipt JOIN root ON root.id = receipt.root
        WHERE name = ?
        """,
        hash(id));
  }

  void add(Map<String, FirstAnswer> answers) throws SQLException {
    if (answers.isEmpty()) {
      return;
    }
    long position = positions.advance(answers.size()) - answers.size();
    List<Map.Entry<String, FirstAnswer>> all = List.copyOf(answers.entrySet());
    for (int from = 0, to = 0; from < all.size(); from = to) {
      // Neighbours mostly have one root. Buffers are compared many bytes at a time.
      ByteString signature = all.get(from).getValue().rootSignature();
      ByteBuffer shared = signature.asReadOnlyByteBuffer();
      while (to < all.size()
          && shared.equals(all.get(to).getValue().rootSignature().asReadOnlyByteBuffer())) {
        to++;
      }
      long root = roots.use(signature, to - from).id();
      for (Map.Entry<String, FirstAnswer> entry : all.subList(from, to)) {
        FirstAnswer answer = entry.getValue();
        sql.update(
            "INSERT INTO receipt VALUES (?, ?, ?, ?, ?, ?, ?)",
            ++position,
            hash(entry.getKey()),
            clock.millis(),
            answer.fingerprint(),
            answer.origin(),
            root,
            answer.proof());
      }
    }
  }
}
