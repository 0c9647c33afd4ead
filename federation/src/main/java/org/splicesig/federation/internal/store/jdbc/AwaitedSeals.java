package org.splicesig.federation.internal.store.jdbc;

import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.splicesig.federation.internal.store.Routing;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.trust.KeyLineage;
import org.splicesig.history.Seal;

/** Tells which origins' seals one conversation still needs, for its archive to be wholly sealed. */
final class AwaitedSeals {
  private final Tables tables;
  private final Routing routing;
  private final String conversation;

  AwaitedSeals(Tables tables, Routing routing, String conversation) {
    this.tables = tables;
    this.routing = routing;
    this.conversation = conversation;
  }

  /** Returns the origins that have loose leaves, or whose current key has yet to seal. */
  List<String> origins() throws SQLException {
    Set<String> origins = new TreeSet<>(originsIn("loose"));
    for (String origin : originsIn("sequence")) {
      if (!origins.contains(origin) && awaitsReseal(sequencesOf(origin))) {
        origins.add(origin);
      }
    }
    return List.copyOf(origins);
  }

  private List<String> originsIn(String table) throws SQLException {
    return tables.sql.list(
        row -> row.getString(1),
        "SELECT DISTINCT origin FROM " + table + " WHERE conversation = ?",
        Sql.name(conversation));
  }

  /** Returns whether a seal of that origin's, for messages up to a position, may be on its way. */
  boolean includes(String origin, long through) throws SQLException {
    List<SequenceTable.Row> sequences = sequencesOf(origin);
    // What the current key's seal has left revoked is a thief's, and no seal will come for it.
    String loose =
        sequences.isEmpty()
            ? ""
            : " AND NOT EXISTS (SELECT 1 FROM voided WHERE voided.position = loose.position)";
    return awaitsReseal(sequences)
        || exists(
            "loose",
            origin,
            "position > (SELECT unlisted FROM counter) AND position <= ?" + loose,
            through)
        || exists("want", origin, "kind < ?", Frame.Want.Kind.MESSAGES.number)
        || exists("note", origin, "aside = ?", 0);
  }

  private boolean exists(String table, String origin, String condition, long argument)
      throws SQLException {
    return tables.sql.number(
            "SELECT 1 FROM "
                + table
                + " WHERE conversation = ? AND origin = ? AND "
                + condition
                + " LIMIT 1",
            Sql.name(conversation),
            origin,
            argument)
        == 1;
  }

  /** Returns those that an archive of this node's could show. */
  private List<SequenceTable.Row> sequencesOf(String origin) throws SQLException {
    return tables.sequences.current(conversation, origin).stream()
        .filter(
            row -> row.audience().equals(Seal.EVERYONE) || row.audience().equals(routing.origin()))
        .toList();
  }

  private boolean awaitsReseal(List<SequenceTable.Row> sequences) throws SQLException {
    for (SequenceTable.Row sequence : sequences) {
      BlockTable.Sealed head = tables.blocks.head(sequence, Long.MAX_VALUE).orElseThrow();
      if (routing.standing(sequence.origin(), head.key()) == KeyLineage.Standing.TRUSTED) {
        return false;
      }
    }
    return !sequences.isEmpty();
  }
}
