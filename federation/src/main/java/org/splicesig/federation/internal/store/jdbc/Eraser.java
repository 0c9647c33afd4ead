package org.splicesig.federation.internal.store.jdbc;

import com.google.common.primitives.ImmutableIntArray;
import com.google.protobuf.ByteString;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.MalformedException;
import org.splicesig.MessageId;
import org.splicesig.federation.internal.store.Block;
import org.splicesig.federation.internal.store.Piece;
import org.splicesig.federation.internal.store.Routing;
import org.splicesig.federation.internal.store.StoredRun;
import org.splicesig.federation.internal.wire.Bundles;
import org.splicesig.federation.internal.wire.Erasure;
import org.splicesig.federation.model.FederationException;

/**
 * Removes some messages of a conversation from every row: their bodies, digests and salts. Their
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
    for (Copy copy : unknown.isEmpty() ? List.<Copy>of() : copies()) {
      copy.found.forEach(unknown::remove);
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

  /** Erases them, and returns whether any had not been erased before. */
  boolean run() throws SQLException {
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
      tables.erased.add(conversation, id);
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
        isNews = true;
      } else if (run.isEmpty()) {
        isNews |= tables.sentIds.erase(position.getAsLong(), Instant.EPOCH);
      }
    }
    return isNews;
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
            "INSERT OR IGNORE INTO erasure VALUES (?, ?, ?, 0, ?)",
            position,
            Sql.name(conversation),
            leaf.audience(),
            id.leafHash());
      }
    }
  }

  /**
   * A piece in an inbox or a bundle in the outboxes that has some of the messages, and the rest of
   * it.
   */
  private record Copy(long row, boolean isPiece, List<MessageId> found, @Nullable Bundle rest) {}

  private List<Copy> copies() throws SQLException {
    List<Copy> copies = new ArrayList<>();
    ByteString name = Sql.name(conversation);
    Sql.Row<Boolean> look =
        row -> {
          boolean isPiece = row.getBoolean(2);
          Cutter cutter;
          try {
            Bundle stored = Bundles.decode(Sql.blob(row, 3));
            cutter = Cutter.of(isPiece ? Piece.under(stored, StoredRun.NO_ROOT) : stored);
          } catch (MalformedException e) {
            throw new SQLException("a stored bundle is damaged", e);
          }
          List<MessageId> found = new ArrayList<>();
          ImmutableIntArray.Builder kept = ImmutableIntArray.builder();
          for (int i = 0; i < cutter.messages().size(); i++) {
            MessageId id = cutter.inspection().id(i);
            if (ids.contains(id) && cutter.messages().get(i).context().equals(conversation)) {
              found.add(id);
            } else {
              kept.add(i);
            }
          }
          if (!found.isEmpty()) {
            int[] rest = kept.build().toArray();
            copies.add(
                new Copy(
                    row.getLong(1), isPiece, found, rest.length == 0 ? null : cutter.bundle(rest)));
          }
          return true;
        };
    sql.scan(look, "SELECT id, 1, piece FROM piece WHERE conversation = ?", name);
    sql.scan(
        look,
        "SELECT position, 0, bundle FROM dispatch WHERE count > 0 AND bundle IS NOT NULL AND instr(bundle, ?)",
        name);
    return copies;
  }

  /**
   * Cuts the messages out of what is still to be verified or forwarded, and has the file scrubbed.
   */
  void removeCopies() throws SQLException {
    for (Copy copy : copies()) {
      if (!copy.isPiece) {
        sql.update(
            "UPDATE dispatch SET bundle = ? WHERE position = ?",
            copy.rest == null ? ByteString.EMPTY : Bundles.encode(copy.rest),
            copy.row);
      } else if (copy.rest == null) {
        tables.inbox.remove(copy.row);
      } else {
        tables.inbox.shorten(copy.row, Piece.withoutRoot(copy.rest), copy.found.size());
      }
    }
    tables.inbox.forgetLinks(conversation);
    sql.update("UPDATE counter SET unscrubbed = unscrubbed + 1");
  }
}
