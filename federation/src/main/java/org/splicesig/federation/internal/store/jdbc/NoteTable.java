package org.splicesig.federation.internal.store.jdbc;

import com.google.protobuf.ByteString;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.splicesig.MalformedException;
import org.splicesig.federation.internal.store.Histories;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.internal.wire.HistoryFrames;
import org.splicesig.federation.internal.wire.Note;

/** The seals and erasures that peers have brought, until they are checked. */
final class NoteTable {
  /**
   * For each peer. Past this its link is not read, or its oldest under unknown keys are dropped.
   */
  private static final long MAX_BYTES = 64 << 20;

  private static final int ROW_BYTES = 1024;

  /** How many of one peer's are checked at a time. */
  private static final int STEP = 64;

  /** With no more than this waiting from a peer, its seals do not wait for a reader to come. */
  private static final int FEW_MESSAGES = 10_000;

  /** A note's place among them, and the kind of want that it answers. */
  record Row(long id, String peer, Frame.Want.Kind answers) {}

  private final Sql sql;

  NoteTable(Sql sql) {
    this.sql = sql;
  }

  void add(String peer, Note note, Frame.Want.Kind answers)
      throws SQLException, MalformedException {
    sql.update(
        """
        INSERT INTO note (peer, aside, bytes, conversation, origin, audience, answers, after, note)
        SELECT ?1, 0, ?2, ?3, ?4, ?5, ?6, coalesce(max(id), 0), ?7
        FROM piece WHERE peer = ?1 AND state = 0
        """,
        peer,
        ROW_BYTES + note.bytes(),
        Sql.name(note.conversation()),
        note.origin(),
        note.isErasure() ? "" : note.seal().audience(),
        answers.number,
        HistoryFrames.encode(note));
  }

  boolean isFull(String peer) throws SQLException {
    return sql.number("SELECT sum(bytes) FROM note WHERE aside = 0 AND peer = ?", peer)
        >= MAX_BYTES;
  }

  /**
   * A note comes after the messages that came before it, which keeps each conversation's in order.
   */
  List<Histories.Waiting> waiting() throws SQLException {
    List<Histories.Waiting> all = new ArrayList<>();
    for (String peer :
        sql.list(row -> row.getString(1), "SELECT DISTINCT peer FROM note WHERE aside = 0")) {
      all.addAll(
          sql.list(
              row ->
                  new Histories.Waiting(
                      row.getLong(1),
                      peer,
                      Sql.blob(row, 2).toStringUtf8(),
                      row.getBoolean(3),
                      decode(Sql.blob(row, 4))),
              """
              SELECT id, conversation, behind, note FROM (SELECT id, conversation, audience, note,
                  EXISTS (SELECT 1 FROM piece INDEXED BY piece_by_conversation
                    WHERE piece.conversation = note.conversation AND state = (SELECT 0)
                      AND piece.peer = ?1 AND piece.id <= note.after) AS behind
                FROM note WHERE aside = 0 AND peer = ?1) AS waiting
              WHERE NOT behind OR audience = ''
                OR (SELECT messages - set_aside FROM inlet WHERE peer = ?1) <= ?2
              ORDER BY id LIMIT ?3
              """,
              peer,
              FEW_MESSAGES,
              STEP));
      if (all.size() >= 16 * STEP) {
        break;
      }
    }
    return all;
  }

  static Note decode(ByteString bytes) throws SQLException {
    try {
      return HistoryFrames.decode(bytes);
    } catch (MalformedException e) {
      throw new SQLException("a note is damaged", e);
    }
  }

  /** Takes a note out, unless it has been purged. */
  Optional<Row> remove(long id) throws SQLException {
    return sql.find(
        row -> new Row(id, row.getString(1), Frame.Want.Kind.of(row.getLong(2))),
        "DELETE FROM note WHERE id = ? RETURNING peer, answers",
        id);
  }

  void setAside(long id) throws SQLException {
    sql.update("UPDATE note SET aside = 1 WHERE id = ?", id);
  }

  /** Drops the oldest of a peer's that are set aside, as far as there are too many. */
  void trimAside(String peer) throws SQLException {
    sql.update(
        """
        DELETE FROM note WHERE id IN (SELECT id FROM (SELECT id, sum(bytes) OVER (ORDER BY id DESC) AS newer
        FROM note WHERE aside = 1 AND peer = ?) AS totals WHERE newer > ?)
        """,
        peer,
        MAX_BYTES);
  }

  boolean hasAside() throws SQLException {
    return sql.number("SELECT 1 FROM note WHERE aside = 1 LIMIT 1") == 1;
  }

  void retry() throws SQLException {
    sql.update("UPDATE note SET aside = 0 WHERE aside = 1");
  }

  /**
   * Returns whether such a want is open, or its answer waits behind a note, and so will cover it.
   */
  boolean isAnswerComing(Row note, Frame.Want want) throws SQLException {
    return sql.number(
            """
            SELECT EXISTS (SELECT 1 FROM want WHERE peer = ?1 AND kind IN (?2, ?3) AND conversation = ?4
              AND origin = ?5 AND audience = ?6)
            OR EXISTS (SELECT 1 FROM note WHERE aside = 0 AND peer = ?1 AND id > ?7 AND answers IN (?2, ?3)
              AND conversation = ?4 AND origin = ?5 AND audience = ?6)
            """,
            note.peer,
            want.kind().number,
            Frame.Want.Kind.ALL_BLOCKS.number,
            Sql.name(want.conversation()),
            want.origin(),
            want.audience(),
            note.id)
        == 1;
  }
}
