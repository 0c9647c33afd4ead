package org.splicesig.federation.internal.store.jdbc;

import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.splicesig.MessageId;
import org.splicesig.federation.internal.store.Block;
import org.splicesig.federation.internal.store.Routing;
import org.splicesig.federation.internal.store.StoredRun;
import org.splicesig.federation.internal.wire.Erasure;
import org.splicesig.federation.model.FederationException;

/**
 * Removes some published messages of a conversation: their bodies, digests and salts. Their
 * identities stay, by which a resend or a forward of one is known, and is not stored.
 */
final class Eraser {
  private final Tables tables;
  private final Sql sql;
  private final Routing routing;
  private final String conversation;
  private final Set<MessageId> ids;

  Eraser(Tables tables, Routing routing, Erasure erasure) {
    this.tables = tables;
    this.routing = routing;
    sql = tables.sql;
    conversation = erasure.conversation();
    ids = new LinkedHashSet<>(erasure.messages());
  }

  /**
   * Throws for a message that has left no trace in this conversation, as its leaf may be mistyped.
   */
  boolean requireKnown() throws SQLException {
    Set<MessageId> unknown = new LinkedHashSet<>();
    var loader = new RunLoader(tables);
    for (MessageId id : ids) {
      OptionalLong position = tables.identities.find(IdentityTable.Identity.of(id));
      if (position.isPresent()
          ? !isOfConversation(loader.at(position.getAsLong()))
          : !isAbsent(id)) {
        unknown.add(id);
      }
    }
    if (!unknown.isEmpty()) {
      new MessageCopies(tables).forEachIn(conversation, unknown::remove);
    }
    if (!unknown.isEmpty()) {
      throw new FederationException(
          FederationException.Reason.UNKNOWN_MESSAGE,
          "messages[%s]: the conversation has no message with this origin and leaf"
              .formatted(List.copyOf(ids).indexOf(unknown.iterator().next())));
    }
    return true;
  }

  /**
   * One that has expired cannot be told from another conversation's, and has nothing left to show.
   */
  private boolean isOfConversation(Optional<StoredRun> run) {
    return run.map(found -> found.conversation().equals(conversation)).orElse(true);
  }

  private boolean isAbsent(MessageId id) throws SQLException {
    for (SequenceTable.Row sequence : tables.sequences.current(conversation, id.origin())) {
      if (tables.leaves.absence(sequence, id).isPresent()) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether the body of any of them is published here. */
  boolean findsAny() throws SQLException {
    var loader = new RunLoader(tables);
    for (MessageId id : ids) {
      Optional<StoredRun> run =
          loader.at(tables.identities.find(IdentityTable.Identity.of(id)).orElse(0));
      if (isOfConversation(run) && run.filter(StoredRun::hasMessages).isPresent()) {
        return true;
      }
    }
    return false;
  }

  /** Erases them, and has the scrubber remove their copies if any had not been erased before. */
  void run() throws SQLException {
    boolean isNews = false;
    for (MessageId id : ids) {
      OptionalLong position = tables.identities.find(IdentityTable.Identity.of(id));
      if (position.isEmpty()) {
        tables.runs.addErased(conversation, id);
        tables.erased.add(conversation, id);
        isNews = true;
        continue;
      }
      Optional<StoredRun> run = new RunLoader(tables).at(position.getAsLong());
      if (!isOfConversation(run)) {
        continue;
      }
      isNews |= tables.erased.add(conversation, id);
      if (id.origin().equals(routing.origin())) {
        noteOwn(id, position.getAsLong());
      }
      if (run.isPresent() && run.get().hasMessages()) {
        int index = (int) (position.getAsLong() - run.get().positionOf(0));
        if (id.origin().equals(routing.origin()) && !run.get().isOwn()) {
          tables.sentIds.eraseBySalt(
              run.get().messages().get(index).salt(), run.get().receivedAt());
        }
        tables.sentIds.erase(position.getAsLong(), run.get().receivedAt());
        tables.runs.erase(run.get(), index, id);
      } else if (run.isEmpty()) {
        tables.sentIds.erase(position.getAsLong(), Instant.EPOCH);
      }
    }
    if (isNews) {
      sql.update("UPDATE counter SET unscrubbed = unscrubbed + 1");
    }
  }

  /** Has the audience of a message that this node sent in this conversation told. */
  private void noteOwn(MessageId id, long position) throws SQLException {
    List<Block.Leaf> leaves = new ArrayList<>();
    tables.leaves.scanLoose(
        conversation,
        id.origin(),
        /* sent= */ true,
        position - 1,
        Long.MAX_VALUE,
        run -> !leaves.addAll(run));
    for (SequenceTable.Row sequence : tables.sequences.current(conversation, id.origin())) {
      long number =
          sql.number(
              "SELECT number FROM block WHERE sequence = ? AND last >= ? ORDER BY last LIMIT 1",
              sequence.id(),
              position);
      leaves.addAll(tables.blocks.get(sequence, number).orElseThrow().leaves());
    }
    for (Block.Leaf leaf : leaves) {
      if (leaf.position() == position) {
        sql.update(
            "INSERT INTO erasure VALUES (?, ?, ?, 0, ?) ON CONFLICT DO NOTHING",
            position,
            Sql.name(conversation),
            leaf.audience(),
            id.leafHash());
      }
    }
  }
}
