package org.splicesig.federation.internal.store.jdbc;

import com.google.common.collect.Sets;
import com.google.protobuf.ByteString;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.splicesig.federation.model.Members;

/**
 * Who has been let in on a conversation, and for which of its positions. This decides who is passed
 * seals and erasures, and who may ask for what.
 */
final class RecipientTable {
  /**
   * A peer was a member, or else was forwarded the history, after one position and up to another.
   */
  record Stretch(String peer, boolean isMember, long after, long through) {
    boolean overlaps(long first, long last) {
      return through >= first && after < last;
    }
  }

  private final Sql sql;

  RecipientTable(Sql sql) {
    this.sql = sql;
  }

  void addForward(String conversation, List<String> peers, long after, long through)
      throws SQLException {
    for (String peer : peers) {
      sql.update(
          "INSERT INTO recipient VALUES (?, ?, 0, ?, ?) ON CONFLICT DO UPDATE SET through = max(through, excluded.through)",
          Sql.name(conversation),
          peer,
          after,
          through);
    }
  }

  /**
   * Starts and ends stretches at a position. A relay that this node sends through counts as a
   * member.
   */
  void changeMembers(String conversation, Members before, Members after, long position)
      throws SQLException {
    ByteString name = Sql.name(conversation);
    for (String peer : Sets.difference(withVia(before), withVia(after))) {
      sql.update(
          "UPDATE recipient SET through = ?3 WHERE conversation = ?1 AND peer = ?2 AND member AND through > ?3",
          name,
          peer,
          position);
    }
    for (String peer : Sets.difference(withVia(after), withVia(before))) {
      sql.update(
          "REPLACE INTO recipient VALUES (?, ?, 1, ?, ?)", name, peer, position, Long.MAX_VALUE);
    }
  }

  private static Set<String> withVia(Members members) {
    Set<String> all = new HashSet<>(members.origins());
    members.via().ifPresent(all::add);
    return all;
  }

  List<Stretch> of(String conversation) throws SQLException {
    return where("conversation = ?", Sql.name(conversation));
  }

  List<Stretch> of(String conversation, String peer) throws SQLException {
    return where("conversation = ? AND peer = ?", Sql.name(conversation), peer);
  }

  /** Returns those who are or have been members. */
  Set<String> everMembers(String conversation) throws SQLException {
    return of(conversation).stream()
        .filter(Stretch::isMember)
        .map(Stretch::peer)
        .collect(Collectors.toSet());
  }

  /**
   * Returns, sorted, the peers that were passed messages between two positions: as part of a
   * history, or if {@code wereRelayed} as members.
   */
  SortedSet<String> passed(String conversation, long first, long last, boolean wereRelayed)
      throws SQLException {
    return of(conversation).stream()
        .filter(it -> it.overlaps(first, last) && (wereRelayed || !it.isMember))
        .map(Stretch::peer)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private List<Stretch> where(String condition, Object... arguments) throws SQLException {
    return sql.list(
        row -> new Stretch(row.getString(1), row.getBoolean(2), row.getLong(3), row.getLong(4)),
        "SELECT peer, member, after, through FROM recipient WHERE " + condition,
        arguments);
  }
}
