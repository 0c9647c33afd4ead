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
@SuppressWarnings("EnumOrdinal") // The enum says that its order is stored.
final class RecipientTable {
  /** What a peer had of a stretch. The order of these is stored. */
  enum Role {
    /** Every origin's messages, as a history. */
    FORWARDED,
    /** Those of this node's own messages that were sent to it. */
    MEMBER,
    /** The other origins' messages, from this node as a relay. */
    RELAYED
  }

  /** A peer had a role after one position and up to another. */
  record Stretch(String peer, Role role, long after, long through) {
    boolean isMember() {
      return role == Role.MEMBER;
    }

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
          "INSERT INTO recipient VALUES (?, ?, 0, ?, ?) ON CONFLICT (conversation, peer, role, after)"
              + " DO UPDATE SET through = excluded.through WHERE excluded.through > recipient.through",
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
    change(conversation, Role.MEMBER, withVia(before), withVia(after), position);
    change(conversation, Role.RELAYED, relayedTo(before), relayedTo(after), position);
  }

  private void change(
      String conversation, Role role, Set<String> before, Set<String> after, long position)
      throws SQLException {
    ByteString name = Sql.name(conversation);
    for (String peer : Sets.difference(before, after)) {
      sql.update(
          "UPDATE recipient SET through = ? WHERE conversation = ? AND peer = ? AND role = ? AND through > ?",
          position,
          name,
          peer,
          role.ordinal(),
          position);
    }
    for (String peer : Sets.difference(after, before)) {
      sql.update(
          "INSERT INTO recipient VALUES (?, ?, ?, ?, ?)"
              + " ON CONFLICT (conversation, peer, role, after) DO UPDATE SET through = excluded.through",
          name,
          peer,
          role.ordinal(),
          position,
          Long.MAX_VALUE);
    }
  }

  private static Set<String> relayedTo(Members members) {
    return members.relay() ? withVia(members) : Set.of();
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

  /** Returns, sorted, the peers that were forwarded a history with any of these positions. */
  SortedSet<String> forwarded(String conversation, long first, long last) throws SQLException {
    return peers(conversation, first, last, Set.of(Role.FORWARDED));
  }

  /** Returns, sorted, those that were passed other origins' messages at any of these positions. */
  SortedSet<String> passed(String conversation, long first, long last) throws SQLException {
    return peers(conversation, first, last, Set.of(Role.FORWARDED, Role.RELAYED));
  }

  private SortedSet<String> peers(String conversation, long first, long last, Set<Role> roles)
      throws SQLException {
    return of(conversation).stream()
        .filter(it -> it.overlaps(first, last) && roles.contains(it.role))
        .map(Stretch::peer)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private List<Stretch> where(String condition, Object... arguments) throws SQLException {
    return sql.list(
        row ->
            new Stretch(
                row.getString(1), Role.values()[row.getInt(2)], row.getLong(3), row.getLong(4)),
        "SELECT peer, role, after, through FROM recipient WHERE " + condition,
        arguments);
  }
}
