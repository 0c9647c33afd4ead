package org.splicesig.federation.internal.store.jdbc;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.splicesig.MalformedException;
import org.splicesig.federation.internal.store.Histories;
import org.splicesig.federation.internal.store.Routing;
import org.splicesig.federation.internal.wire.Note;

/** Takes in, sets aside or drops the notes whose signatures have been checked. */
final class NoteIntake {
  private final Tables tables;
  private final Routing routing;
  private final Histories.Policy policy;
  private final long quota;

  NoteIntake(Tables tables, Routing routing, Histories.Policy policy, long quota) {
    this.tables = tables;
    this.routing = routing;
    this.policy = policy;
    this.quota = quota;
  }

  /** Returns the peers that brought false leaves. */
  List<String> settle(List<Histories.Checked> notes) throws SQLException {
    List<String> liars = new ArrayList<>();
    Set<String> withAside = new HashSet<>();
    for (Histories.Checked checked : notes) {
      Histories.Waiting waiting = checked.waiting();
      if (checked.check() == Histories.Check.UNKNOWN_KEY) {
        tables.notes.setAside(waiting.id());
        withAside.add(waiting.peer());
        continue;
      }
      Optional<NoteTable.Row> row = tables.notes.remove(waiting.id());
      if (row.isPresent()
          && checked.check() == Histories.Check.VALID
          && hasASay(waiting.note().origin(), waiting.conversation())
          && !take(row.get(), waiting.note())) {
        liars.add(waiting.peer());
      }
    }
    for (String peer : withAside) {
      tables.notes.trimAside(peer);
    }
    return liars;
  }

  /** What a member wrote stays when it is removed, so its word on those messages is still heard. */
  private boolean hasASay(String origin, String conversation) throws SQLException {
    return tables.members.cached(conversation).admits(origin)
        || !tables.sequences.current(conversation, origin).isEmpty()
        || tables.recipients.of(conversation, origin).stream()
            .anyMatch(RecipientTable.Stretch::isMember)
        || tables.sql.number(
                "SELECT 1 FROM loose WHERE conversation = ? AND origin = ? LIMIT 1",
                Sql.name(conversation),
                origin)
            == 1;
  }

  /** Returns false if the peer has brought leaves that are not the seal's. */
  private boolean take(NoteTable.Row row, Note note) throws SQLException {
    try {
      if (note.isErasure()) {
        new ErasureNotes(tables, routing).take(row.peer(), note, policy.keepsErased(), quota);
        return true;
      }
      return new SealIntake(tables, routing, policy, row, note).run();
    } catch (MalformedException e) {
      throw new SQLException("a note or a seal that was well-formed is damaged", e);
    }
  }
}
