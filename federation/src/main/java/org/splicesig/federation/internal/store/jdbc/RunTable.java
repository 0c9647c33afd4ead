package org.splicesig.federation.internal.store.jdbc;

import com.google.common.primitives.ImmutableIntArray;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.splicesig.Cutter;
import org.splicesig.federation.internal.store.Piece;

/** Adds and drops the runs: valid messages, once each, in pieces that share a signature. */
final class RunTable {
  /** About what a row and its index take beside the piece, and what a message's identity does. */
  private static final int ROW_BYTES = 96;

  private static final int IDENTITY_BYTES = 32;

  /** A run that has expired stays for as long as a dispatch, or a history, has it. */
  private static final String DROP_UNHELD =
      """
      DELETE FROM run WHERE %s position > ?1 AND position <= ?2
      AND run.position <= coalesce((SELECT next.position - next.count FROM dispatch AS next
        WHERE next.position >= run.position ORDER BY next.position LIMIT 1), run.position)
      AND NOT EXISTS (SELECT 1 FROM dispatch WHERE dispatch.conversation = run.conversation
        AND after < run.position AND through > run.position - run.count)
      RETURNING conversation
      """;

  /** Messages that have been given the {@code count} positions up to {@code last}. */
  record Added(long last, int count, long bytes) {}

  private final Sql sql;
  private final InstantSource clock;
  private final PositionCounter positions;
  private final RootSignatureTable roots;
  private final IdentityTable identities;
  private final AuthorTable authors;
  private final ConversationTable conversations;

  RunTable(
      Sql sql,
      InstantSource clock,
      PositionCounter positions,
      RootSignatureTable roots,
      IdentityTable identities,
      AuthorTable authors,
      ConversationTable conversations) {
    this.sql = sql;
    this.clock = clock;
    this.positions = positions;
    this.roots = roots;
    this.identities = identities;
    this.authors = authors;
    this.conversations = conversations;
  }

  /**
   * Publishes messages that this node has just signed, and that so cannot be duplicates.
   *
   * @param keepSplices whether the first run keeps them, for the links
   */
  Added addOwn(Cutter signed, int[] indexes, long audience, boolean keepSplices)
      throws SQLException {
    return add(keepSplices ? signed : signed.withoutSplices(), indexes, audience, clock.millis());
  }

  /** Publishes those of a valid bundle's messages that are new, if any are. */
  Optional<Added> addReceived(Cutter evidence, long receivedAt) throws SQLException {
    Set<IdentityTable.Identity> seen = new HashSet<>();
    ImmutableIntArray.Builder indexes = ImmutableIntArray.builder();
    for (int i = 0; i < evidence.messages().size(); i++) {
      var identity = IdentityTable.Identity.of(evidence.inspection().id(i));
      if (!identities.contains(identity) && seen.add(identity)) {
        indexes.add(i);
      }
    }
    return seen.isEmpty()
        ? Optional.empty()
        : Optional.of(add(evidence.withoutSplices(), indexes.build().toArray(), null, receivedAt));
  }

  private Added add(Cutter bundle, int[] indexes, @Nullable Long audience, long receivedAt)
      throws SQLException {
    List<Piece> pieces = new ArrayList<>();
    List<IdentityTable.Identity> added = new ArrayList<>(indexes.length);
    for (int[] group : Piece.group(bundle.messages(), indexes)) {
      pieces.add(Piece.of(pieces.isEmpty() ? bundle : bundle.withoutSplices(), group));
      for (int index : group) {
        added.add(IdentityTable.Identity.of(bundle.inspection().id(index)));
      }
    }
    long last = positions.advance(indexes.length);
    identities.add(added, last);
    RootSignatureTable.Use root =
        roots.use(
            UnsafeByteOperations.unsafeWrap(bundle.inspection().rootSignature()), pieces.size());
    long bytes = pieces.stream().mapToLong(RunTable::size).sum();
    long author = authors.charge(bundle.origin(), bytes + root.newBytes());
    long position = last - indexes.length;
    long now = clock.millis();
    for (Piece piece : pieces) {
      position += piece.count();
      sql.update(
          "INSERT INTO run VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
          position,
          Sql.name(piece.conversation()),
          piece.count(),
          now,
          now - receivedAt,
          root.id(),
          author,
          audience,
          size(piece) + (position == last ? root.newBytes() : 0),
          piece.encoded());
    }
    return new Added(last, indexes.length, bytes);
  }

  private static long size(Piece piece) {
    return piece.encoded().size() + ROW_BYTES + (long) IDENTITY_BYTES * piece.count();
  }

  /** Hides the runs up to a position from readers, and drops those that no peer is owed. */
  void expire(long through) throws SQLException {
    long after = positions.expired();
    positions.expire(through);
    sql.update(
        """
        UPDATE conversation SET expired = gone.last FROM (SELECT conversation, max(position) AS last
        FROM run NOT INDEXED WHERE position > ? AND position <= ? GROUP BY conversation) AS gone
        WHERE name = gone.conversation
        """,
        after,
        through);
    dropExpired(after, through);
  }

  /** Drops the runs between two positions that have expired, and that no peer is owed. */
  void dropExpired(long after, long through) throws SQLException {
    drop(DROP_UNHELD.formatted(""), after, Math.min(through, positions.expired()));
  }

  /** Does the same for all of one conversation after a position. */
  void dropExpired(ByteString conversation, long after) throws SQLException {
    drop(DROP_UNHELD.formatted("conversation = ?3 AND"), after, positions.expired(), conversation);
  }

  /** Drops an author's runs between two positions. Their identities stay. */
  void dropBy(long author, long after, long through) throws SQLException {
    drop(
        "DELETE FROM run WHERE position > ? AND position <= ? AND author = ? RETURNING conversation",
        after,
        through,
        author);
  }

  private void drop(String statement, Object... arguments) throws SQLException {
    for (ByteString name : Set.copyOf(sql.list(row -> Sql.blob(row, 1), statement, arguments))) {
      conversations.forgetIfEmpty(name.toStringUtf8());
    }
  }
}
