package org.splicesig.federation.internal.store.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.splicesig.Message;
import org.splicesig.SignatureParts;
import org.splicesig.SignedMessage;
import org.splicesig.federation.internal.store.KeyOrder;
import org.splicesig.federation.internal.store.StoredRun;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.FederationException;

/**
 * The message that each id was used for, so that a repeat is answered with it. While that is kept,
 * a row has only its position. When it expires, the row takes in the answer, which is then all that
 * is left of it.
 */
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

  /** In a row that has no answer, "origin" is one of these. */
  private static final String TO_AUDIENCE = "";

  private static final String TO_MEMBERS = "*";
  private static final String ERASED = "(erased)";

  private final Sql sql;
  private final RootSignatureTable roots;
  private final AudienceTable audiences;
  private final SentIdIndex index;
  private final Supplier<RunLoader> loaders;

  SentIdTable(
      Sql sql,
      SentIdIndex index,
      RootSignatureTable roots,
      AudienceTable audiences,
      Supplier<RunLoader> loaders) {
    this.index = index;
    this.sql = sql;
    this.roots = roots;
    this.audiences = audiences;
    this.loaders = loaders;
  }

  /**
   * Finds answers, and keeps new ids. It serves one transaction, and hashes a run once for ids that
   * follow each other.
   */
  final class Finder {
    private final RunLoader loader = loaders.get();
    private final KeyOrder keys;
    private final Map<String, SentIdIndex.Name> names = new HashMap<>();
    private Map<SentIdIndex.Name, Long> positions = Map.of();
    private @Nullable StoredRun run;
    private List<StoredRun.Part> parts = List.of();

    Finder(KeyOrder keys) {
      this.keys = keys;
    }

    /** Looks up, at once, all the ids that it will be asked for. */
    void lookAhead(List<String> ids) throws SQLException {
      ids.forEach(id -> names.put(id, SentIdIndex.Name.of(id)));
      positions = index.positions(names.values());
    }

    /**
     * Keeps the ids that some drafts have, whose messages have consecutive positions up to {@code
     * last}.
     */
    void add(List<Draft> drafts, long last) throws SQLException {
      List<Object[]> rows = new ArrayList<>();
      long position = last - drafts.size();
      for (Draft draft : drafts) {
        position++;
        if (draft.id() != null) {
          SentIdIndex.Name name = requireNonNull(names.get(draft.id()));
          index.add(name, position);
          rows.add(
              new Object[] {
                position, name.toBytes(), draft.to() == null ? TO_MEMBERS : TO_AUDIENCE
              });
        }
      }
      sql.insertAll("INSERT INTO receipt (position, name, origin) VALUES %s", rows);
    }

    /** Throws {@code ERASED} if the id's message is. */
    Optional<FirstAnswer> find(String id) throws SQLException {
      Long position = positions.get(requireNonNull(names.get(id)));
      if (position == null) {
        return Optional.empty();
      }
      Optional<FirstAnswer> stored =
          sql.find(
              row ->
                  new FirstAnswer(
                      Sql.blob(row, 1), row.getString(2), Sql.blob(row, 3), Sql.blob(row, 4)),
              """
              SELECT fingerprint, origin, proof, coalesce(signature, x'')
              FROM receipt LEFT JOIN root ON root.id = receipt.root WHERE position = ?
              """,
              position);
      if (stored.isEmpty() || !stored.get().fingerprint.isEmpty()) {
        return stored;
      }
      if (stored.get().origin.equals(ERASED)) {
        throw new FederationException(
            FederationException.Reason.ERASED, "the message with this id has been erased");
      }
      return Optional.of(answerAt(position, stored.get().origin));
    }

    private FirstAnswer answerAt(long position, String destinations) throws SQLException {
      if (run == null || position < run.positionOf(0) || position > run.position()) {
        run = loader.at(position).orElseThrow(() -> new SQLException("an id has lost its message"));
        parts = run.parts(0, run.count(), keys, /* withRoots= */ true);
      }
      long audience = sql.number("SELECT audience FROM run WHERE position = ?", run.position());
      int place = (int) (position - run.positionOf(0));
      StoredRun.Part part =
          parts.stream().filter(each -> place < each.to()).findFirst().orElseThrow();
      SignedMessage signed = part.cutter().withoutSplices().cut(part.first() + place - part.from());
      List<String> to = destinations.equals(TO_MEMBERS) ? null : audiences.peers(audience).asList();
      return FirstAnswer.of(new Draft(signed.message(), to, null), signed);
    }
  }

  Finder finder(KeyOrder keys) {
    return new Finder(keys);
  }

  /**
   * Has the ids of the messages between two positions keep their answers, since those are expiring.
   */
  void keepAnswers(long after, long through, KeyOrder keys) throws SQLException {
    var finder = new Finder(keys);
    for (Map.Entry<Long, String> id :
        sql.list(
            row -> Map.entry(row.getLong(1), row.getString(2)),
            "SELECT position, origin FROM receipt WHERE position > ? AND position <= ? AND at = 0",
            after,
            through)) {
      FirstAnswer answer = finder.answerAt(id.getKey(), id.getValue());
      sql.update(
          "UPDATE receipt SET at = ?, fingerprint = ?, origin = ?, root = ?, proof = ? WHERE position = ?",
          Math.max(1, requireNonNull(finder.run).receivedAt().toEpochMilli()),
          answer.fingerprint(),
          answer.origin(),
          roots.use(answer.rootSignature(), 1).id(),
          answer.proof(),
          id.getKey());
    }
  }

  /** Leaves only the id itself of the message at a position. */
  void erase(long position, Instant sentAt) throws SQLException {
    erase("position = ?", position, sentAt);
  }

  /**
   * Does the same for a message from version 1 of the store, whose id has a position of its own.
   */
  void eraseBySalt(byte[] salt, Instant sentAt) throws SQLException {
    erase("instr(proof, ?) > 0", salt, sentAt);
  }

  private void erase(String condition, Object argument, Instant sentAt) throws SQLException {
    List<long[]> rows =
        sql.list(
            row -> new long[] {row.getLong(1), row.getLong(2)},
            "SELECT position, root FROM receipt WHERE " + condition + " AND origin <> ?",
            argument,
            ERASED);
    for (long[] row : rows) {
      roots.release(row[1]);
      sql.update(
          "UPDATE receipt SET at = CASE WHEN at > ?1 THEN at ELSE ?1 END, fingerprint = x'', origin = ?2,"
              + " root = 0, proof = x'' WHERE position = ?3",
          Math.max(1, sentAt.toEpochMilli()),
          ERASED,
          row[0]);
    }
  }
}
