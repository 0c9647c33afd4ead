package org.splicesig.federation.internal.store.jdbc;

import com.google.protobuf.ByteString;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.MalformedException;
import org.splicesig.MessageId;
import org.splicesig.federation.internal.store.Piece;
import org.splicesig.federation.internal.store.StoredRun;
import org.splicesig.federation.internal.wire.Bundles;

/**
 * The messages that are stored outside the runs: in the inboxes' pieces, and in bundles that wait
 * to be forwarded. To find one is to hash them all, so a peer's erasures leave that to the {@link
 * Scrubbing}, which does it once for many.
 */
final class MessageCopies {
  private static final String BUNDLES =
      "SELECT position FROM dispatch WHERE count > 0 AND bundle IS NOT NULL AND length(bundle) > 0";

  private final Tables tables;
  private final Sql sql;

  MessageCopies(Tables tables) {
    this.tables = tables;
    sql = tables.sql;
  }

  /** Gives the identity of each that a conversation has. */
  void forEachIn(String conversation, Consumer<MessageId> action) throws SQLException {
    for (long id : rows("SELECT id FROM piece WHERE conversation = ?", Sql.name(conversation))) {
      forEachIn(conversation, piece(id), action);
    }
    for (long position : rows(BUNDLES)) {
      forEachIn(conversation, bundle(position), action);
    }
  }

  private static void forEachIn(String conversation, Cutter copy, Consumer<MessageId> action) {
    IntStream.range(0, copy.messages().size())
        .filter(i -> copy.messages().get(i).context().equals(conversation))
        .forEach(i -> action.accept(copy.inspection().id(i)));
  }

  /** Cuts the erased ones out of all of them. */
  void cutErased() throws SQLException {
    cutFromInboxes();
    cutFromOutboxes();
  }

  /** Cuts them out of what is still to be verified, or has been set aside. */
  private void cutFromInboxes() throws SQLException {
    for (long id :
        rows(
            "SELECT id FROM piece WHERE EXISTS (SELECT 1 FROM erased WHERE erased.conversation = piece.conversation)")) {
      Cutter copy = piece(id);
      int[] rest = tables.erased.notErased(copy);
      int erased = copy.messages().size() - rest.length;
      if (rest.length == 0) {
        tables.inbox.remove(id);
      } else if (erased > 0) {
        tables.inbox.shorten(id, Piece.withoutRoot(copy.bundle(rest)), erased);
      }
    }
    tables.inbox.forgetLinks();
  }

  /** Cuts them out of the bundles for peers. */
  void cutFromOutboxes() throws SQLException {
    for (long position : rows(BUNDLES)) {
      Cutter copy = bundle(position);
      int[] rest = tables.erased.notErased(copy);
      if (rest.length < copy.messages().size()) {
        sql.update(
            "UPDATE dispatch SET bundle = ? WHERE position = ?",
            rest.length == 0 ? ByteString.EMPTY : Bundles.encode(copy.bundle(rest)),
            position);
      }
    }
  }

  private List<Long> rows(String query, Object... arguments) throws SQLException {
    return sql.list(row -> row.getLong(1), query, arguments);
  }

  private Cutter piece(long id) throws SQLException {
    return read("SELECT piece FROM piece WHERE id = ?", id, /* hasRoot= */ false);
  }

  private Cutter bundle(long position) throws SQLException {
    return read("SELECT bundle FROM dispatch WHERE position = ?", position, /* hasRoot= */ true);
  }

  private Cutter read(String query, long key, boolean hasRoot) throws SQLException {
    try {
      Bundle stored = Bundles.decode(sql.find(row -> Sql.blob(row, 1), query, key).orElseThrow());
      return Cutter.of(hasRoot ? stored : Piece.under(stored, StoredRun.NO_ROOT));
    } catch (MalformedException e) {
      throw new SQLException("a stored bundle is damaged", e);
    }
  }
}
