package org.splicesig.federation.internal.store.jdbc;

import com.google.common.base.Splitter;
import com.google.common.primitives.ImmutableIntArray;
import com.google.protobuf.ByteString;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.splicesig.Cutter;
import org.splicesig.KeyId;
import org.splicesig.MessageId;
import org.splicesig.federation.internal.wire.Erasure;
import org.splicesig.federation.internal.wire.HistoryFrames;
import org.splicesig.federation.internal.wire.Note;

/**
 * The messages that are erased here. A <em>warrant</em> is a signed erasure. It shows a peer that
 * lacks such a message that this node has not dropped it, and tells one that was restored or
 * upgraded what it has missed.
 */
final class ErasedTable {
  private static final String ROW = "erased.conversation = ? AND high = ? AND low = ?";
  private static final int ROW_BYTES = 32;

  /** A warrant, and the peers that it has been sent to. */
  record Warrant(long id, String conversation, List<String> peers) {}

  private final Sql sql;
  private final AuthorTable authors;

  ErasedTable(Sql sql, AuthorTable authors) {
    this.sql = sql;
    this.authors = authors;
  }

  private static Object[] columns(String conversation, MessageId id) {
    var identity = IdentityTable.Identity.of(id);
    return new Object[] {Sql.name(conversation), identity.high(), identity.low()};
  }

  /** Returns whether it was not erased before. */
  boolean add(String conversation, MessageId id) throws SQLException {
    String insert = "INSERT INTO erased VALUES (?, ?, ?, NULL) ON CONFLICT DO NOTHING";
    boolean isNew = sql.update(insert, columns(conversation, id)) > 0;
    if (isNew) {
      authors.charge(id.origin(), ROW_BYTES + Sql.name(conversation).size());
    }
    return isNew;
  }

  /** Returns the indexes of a bundle's messages that are not erased. */
  int[] notErased(Cutter bundle) throws SQLException {
    return notErased(bundle, IntStream.range(0, bundle.messages().size()).toArray());
  }

  /** Returns those of the indexes whose messages are not erased. */
  int[] notErased(Cutter bundle, int[] indexes) throws SQLException {
    Set<String> withAny = new HashSet<>();
    sql.scanIn(
        row -> withAny.add(Sql.blob(row, 1).toStringUtf8()),
        "SELECT column1 FROM (VALUES %s) AS names WHERE EXISTS (SELECT 1 FROM erased WHERE conversation = column1)",
        Arrays.stream(indexes)
            .mapToObj(i -> bundle.messages().get(i).context())
            .distinct()
            .map(Sql::name)
            .toList());
    ImmutableIntArray.Builder rest = ImmutableIntArray.builder(indexes.length);
    for (int index : indexes) {
      String conversation = bundle.messages().get(index).context();
      if (!withAny.contains(conversation)
          || sql.number(
                  "SELECT 1 FROM erased WHERE " + ROW,
                  columns(conversation, bundle.inspection().id(index)))
              == 0) {
        rest.add(index);
      }
    }
    return rest.build().toArray();
  }

  /** Keeps an erasure that has been followed. A new key signs them all again, so others' go. */
  void addWarrant(Erasure erasure, Note note, KeyId key, List<String> to) throws SQLException {
    ByteString name = Sql.name(erasure.conversation());
    drop(note.origin(), "AND conversation = ? AND key_id < ?", note.origin(), name, key.value());
    drop(note.origin(), "AND conversation = ? AND key_id > ?", note.origin(), name, key.value());
    ByteString encoded = HistoryFrames.encode(note);
    String peers = String.join(",", to);
    authors.charge(note.origin(), (long) encoded.size() + peers.length());
    long warrant =
        sql.number(
            "INSERT INTO warrant (origin, conversation, key_id, peers, note) VALUES (?, ?, ?, ?, ?) RETURNING id",
            note.origin(),
            name,
            key.value(),
            peers,
            encoded);
    for (MessageId id : erasure.messages()) {
      var identity = IdentityTable.Identity.of(id);
      sql.update(
          "UPDATE erased SET warrant = ? WHERE " + ROW,
          warrant,
          name,
          identity.high(),
          identity.low());
    }
  }

  Optional<Note> warrant(String conversation, MessageId id) throws SQLException {
    return sql.find(
        row -> NoteTable.decode(Sql.blob(row, 1)),
        "SELECT note FROM erased JOIN warrant ON warrant.id = erased.warrant WHERE " + ROW,
        columns(conversation, id));
  }

  List<Warrant> warrantsAfter(long id, int limit) throws SQLException {
    return sql.list(
        row ->
            new Warrant(
                row.getLong(1),
                Sql.blob(row, 2).toStringUtf8(),
                Splitter.on(',').splitToList(row.getString(3))),
        "SELECT id, conversation, peers FROM warrant WHERE id > ? ORDER BY id LIMIT ?",
        id,
        limit);
  }

  Note note(Warrant warrant) throws SQLException {
    return sql.find(
            row -> NoteTable.decode(Sql.blob(row, 1)),
            "SELECT note FROM warrant WHERE id = ?",
            warrant.id)
        .orElseThrow();
  }

  void dropWarrants(String origin) throws SQLException {
    drop(origin, "", origin);
  }

  private void drop(String origin, String condition, Object... arguments) throws SQLException {
    List<Long> sizes =
        sql.list(
            row -> row.getLong(1),
            "DELETE FROM warrant WHERE origin = ? "
                + condition
                + " RETURNING length(note) + length(peers)",
            arguments);
    if (!sizes.isEmpty()) {
      authors.charge(origin, -sizes.stream().mapToLong(Long::longValue).sum());
    }
  }
}
