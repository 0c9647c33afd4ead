package org.splicesig.federation.internal.store.jdbc;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.SortedSet;
import org.splicesig.Cutter;
import org.splicesig.Inspection;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.MessageId;
import org.splicesig.SignedMessage;
import org.splicesig.federation.internal.store.Histories;
import org.splicesig.federation.internal.store.Routing;
import org.splicesig.federation.internal.wire.Erasure;
import org.splicesig.federation.internal.wire.Note;
import org.splicesig.federation.trust.KeyLineage;

/**
 * Carries erasures between nodes: this node's own to their audiences, and other origins' in and on.
 */
final class ErasureNotes {
  private final Tables tables;
  private final Routing routing;

  ErasureNotes(Tables tables, Routing routing) {
    this.tables = tables;
    this.routing = routing;
  }

  /**
   * Groups erasures by who was sent the message, so that no peer hears of one that it never had.
   */
  List<Histories.Untold> untold() throws SQLException {
    record Group(String conversation, List<String> to) {}
    record Erased(long position, MessageId id) {}
    ListMultimap<Group, Erased> groups = LinkedListMultimap.create();
    tables.sql.scan(
        row -> {
          long position = row.getLong(1);
          String conversation = Sql.blob(row, 2).toStringUtf8();
          SortedSet<String> to = tables.recipients.forwarded(conversation, position, position);
          to.addAll(
              row.getLong(3) == 0
                  ? allWhoTookPart(conversation)
                  : tables.audiences.peers(row.getLong(3)));
          to.removeIf(peer -> !routing.isPeer(peer));
          groups.put(
              new Group(conversation, List.copyOf(to)),
              new Erased(position, MessageId.of(routing.origin(), row.getBytes(4))));
          return true;
        },
        "SELECT position, conversation, audience, leaf FROM erasure WHERE told = 0 ORDER BY position LIMIT "
            + Erasure.MAX_MESSAGES);
    List<Histories.Untold> all = new ArrayList<>();
    groups
        .asMap()
        .forEach(
            (group, erased) ->
                all.add(
                    new Histories.Untold(
                        new Erasure(group.conversation, erased.stream().map(Erased::id).toList()),
                        group.to,
                        erased.stream().map(Erased::position).toList())));
    return all;
  }

  /** A store from before seals does not say whom a message was sent to. */
  private List<String> allWhoTookPart(String conversation) throws SQLException {
    return tables.sql.list(
        row -> row.getString(1),
        """
        SELECT peer FROM recipient WHERE conversation = ?1 UNION SELECT origin FROM loose WHERE conversation = ?1
        UNION SELECT CASE WHEN kind = 2 THEN audience ELSE origin END FROM sequence WHERE conversation = ?1
        """,
        Sql.name(conversation));
  }

  void tell(Histories.Untold untold, SignedMessage signed) throws SQLException {
    Note note = Note.of(signed);
    tables.dispatches.addErasure(untold.to(), note, List.of());
    if (!untold.to().isEmpty()) {
      KeyId key = Cutter.ofWellFormed(signed).inspection().keyId();
      tables.erased.addWarrant(untold.erasure(), note, key, untold.to());
    }
    for (long position : untold.positions()) {
      tables.sql.update("UPDATE erasure SET told = 1 WHERE position = ?", position);
    }
  }

  /**
   * Follows a valid erasure of another origin, once, and passes it on whether it follows it or not.
   * Past its origin's quota, one that would free nothing is dropped.
   */
  void take(String carrier, Note note, boolean keepsErased, long quota)
      throws SQLException, MalformedException {
    Erasure erasure = Erasure.parse(note.origin(), note.text());
    var eraser = new Eraser(tables, routing, erasure);
    Inspection signed = note.signed().inspect();
    var identity = IdentityTable.Identity.of(signed.id(0));
    boolean isOverQuota =
        !carrier.equals(note.origin()) && tables.authors.bytes(note.origin()) >= quota;
    if (routing.standing(note.origin(), signed.keyId()) != KeyLineage.Standing.TRUSTED
        || tables.identities.find(identity).isPresent()
        || (isOverQuota && (keepsErased || !eraser.findsAny()))) {
      return;
    }
    tables.identities.locate(identity, 0);
    // What has not come here would have been passed to today's members.
    long now = tables.positions.last() + 1;
    var positions = new LongSummaryStatistics();
    for (MessageId id : erasure.messages()) {
      positions.accept(tables.identities.find(IdentityTable.Identity.of(id)).orElse(now));
    }
    String conversation = erasure.conversation();

    List<String> to =
        tables.recipients.passed(conversation, positions.getMin(), positions.getMax()).stream()
            .filter(peer -> routing.shares(peer, conversation) && routing.hasUrl(peer))
            .toList();
    long bytes = tables.dispatches.addErasure(to, note, List.of(note.origin(), carrier));
    tables.authors.charge(note.origin(), bytes + 2 * IdentityTable.Identity.BYTES);
    if (!keepsErased) {
      eraser.run();
      tables.erased.addWarrant(erasure, note, signed.keyId(), to);
    }
  }
}
