package org.splicesig.federation.internal.store.jdbc;

import com.google.protobuf.ByteString;
import java.sql.SQLException;
import java.util.List;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.federation.internal.store.Block;
import org.splicesig.federation.internal.wire.Note;
import org.splicesig.history.Seal;

/**
 * Keeps as evidence those of an origin's seals in a conversation that a newer one has displaced.
 */
final class Branches {
  /** So that no origin can make its messages slow to read. Past these, only a new key is heard. */
  private static final int MAX = 256;

  private final Tables tables;
  private final String conversation;
  private final String origin;

  Branches(Tables tables, String conversation, String origin) {
    this.tables = tables;
    this.conversation = conversation;
    this.origin = origin;
  }

  boolean areFull() throws SQLException {
    return tables.sql.number(
            "SELECT count(*) FROM sequence WHERE conversation = ? AND origin = ? AND +kind = 1",
            Sql.name(conversation),
            origin)
        >= MAX;
  }

  /** Moves a sequence's blocks from a number on, which a newer seal contradicts, to a branch. */
  void cutOff(SequenceTable.Row row, long number) throws SQLException, MalformedException {
    BlockTable.Sealed head = tables.blocks.head(row, Long.MAX_VALUE).orElseThrow();
    for (long each = number; each <= head.number() && row.lacking() > 0; each++) {
      tables.leaves.dropAbsent(row, tables.blocks.get(row, each).orElseThrow());
    }
    long branch =
        tables
            .sequences
            .add(
                origin, head.seal().seal(), head.key(), SequenceTable.Kind.BRANCH, row.id(), number)
            .id();
    for (String table : List.of("block", "earlier")) {
      tables.sql.update(
          "UPDATE " + table + " SET sequence = ? WHERE sequence = ? AND number >= ?",
          branch,
          row.id(),
          number);
    }
    tables.sql.update(
        "UPDATE sequence SET parent = ? WHERE conversation = ? AND origin = ? AND parent = ? AND base > ?",
        branch,
        Sql.name(conversation),
        origin,
        row.id(),
        number);
  }

  /**
   * Keeps an older seal that the sequence contradicts, without leaves, unless a branch covers it.
   */
  void addOlder(Note note, KeyId key) throws SQLException, MalformedException {
    Seal seal = note.seal();
    long covered =
        tables.sql.number(
            "SELECT max(size) FROM sequence WHERE conversation = ? AND origin = ? AND +kind = 1 AND audience = ?",
            Sql.name(conversation),
            origin,
            seal.audience());
    if (covered < seal.size() && !areFull()) {
      long number = Block.numberOf(seal.size() - 1);
      SequenceTable.Row branch =
          tables.sequences.add(origin, seal, key, SequenceTable.Kind.BRANCH, 0, number);
      tables.blocks.put(branch, new Block(number, List.of(), ByteString.EMPTY), note);
    }
  }
}
