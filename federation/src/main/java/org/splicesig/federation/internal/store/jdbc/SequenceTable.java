package org.splicesig.federation.internal.store.jdbc;

import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.splicesig.KeyId;
import org.splicesig.history.Seal;

/** The sequences that seals have vouched for: this node's own, and those of other origins. */
@SuppressWarnings("EnumOrdinal") // The enums say that their order is stored.
final class SequenceTable {
  /** The order of these is stored. */
  enum Kind {
    CURRENT,
    /** What a newer seal has contradicted. */
    BRANCH,
    /** This node's messages for one peer, out of its whole sequence. */
    DERIVED
  }

  /** One row. The schema says what each part is. */
  record Row(
      long id,
      String conversation,
      String origin,
      String audience,
      Kind kind,
      long parent,
      long base,
      long size,
      KeyId key,
      Instant time,
      long newest,
      long lacking) {}

  private final Sql sql;

  SequenceTable(Sql sql) {
    this.sql = sql;
  }

  List<Row> where(String condition, Object... arguments) throws SQLException {
    return sql.list(
        row ->
            new Row(
                row.getLong(1),
                Sql.blob(row, 2).toStringUtf8(),
                row.getString(3),
                row.getString(4),
                Kind.values()[row.getInt(5)],
                row.getLong(6),
                row.getLong(7),
                row.getLong(8),
                new KeyId(row.getLong(9)),
                Instant.ofEpochSecond(row.getLong(10)),
                row.getLong(11),
                row.getLong(12)),
        "SELECT id, conversation, origin, audience, kind, parent, base, size, key_id, time, newest,"
            + " lacking FROM sequence WHERE "
            + condition,
        arguments);
  }

  Optional<Row> get(long id) throws SQLException {
    return where("id = ?", id).stream().findFirst();
  }

  /** Returns the sequence that is still being added to. */
  Optional<Row> live(String conversation, String origin, String audience) throws SQLException {
    return where(
            "conversation = ? AND origin = ? AND kind IN (0, 2) AND audience = ?",
            Sql.name(conversation),
            origin,
            audience)
        .stream()
        .findFirst();
  }

  /** Returns an origin's current sequences, one for each audience. */
  List<Row> current(String conversation, String origin) throws SQLException {
    return where("conversation = ? AND origin = ? AND kind = 0", Sql.name(conversation), origin);
  }

  /** Returns all of an origin's whose blocks are evidence, the current ones first. */
  List<Row> withEvidence(String conversation, String origin) throws SQLException {
    return where(
        "conversation = ? AND origin = ? AND kind < 2 ORDER BY kind",
        Sql.name(conversation),
        origin);
  }

  /** Adds one that ends, so far, at a seal. */
  Row add(String origin, Seal seal, KeyId key, Kind kind, long parent, long base)
      throws SQLException {
    long id =
        sql.number(
            "INSERT INTO sequence (conversation, origin, audience, kind, parent, base, size, key_id, time, newest)"
                + " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?7) RETURNING id",
            Sql.name(seal.conversation()),
            origin,
            seal.audience(),
            kind.ordinal(),
            parent,
            base,
            seal.size(),
            key.value(),
            seal.time().getEpochSecond());
    return get(id).orElseThrow();
  }

  /** Makes a seal the newest of a sequence, which then has this size. */
  void advance(Row row, Seal seal, KeyId key, long size) throws SQLException {
    sql.update(
        "UPDATE sequence SET size = ?, key_id = ?, time = ?, newest = ? WHERE id = ?",
        size,
        key.value(),
        seal.time().getEpochSecond(),
        seal.size(),
        row.id);
  }

  /** Returns the sequence that has a block of this one: itself, or one that it has parted from. */
  Optional<Row> ownerOf(Row row, long number) throws SQLException {
    Optional<Row> owner = Optional.of(row);
    while (owner.isPresent() && number < owner.get().base) {
      owner = get(owner.get().parent);
    }
    return owner;
  }
}
