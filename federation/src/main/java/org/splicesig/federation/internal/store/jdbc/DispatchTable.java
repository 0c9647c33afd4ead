package org.splicesig.federation.internal.store.jdbc;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ObjectArrays;
import com.google.common.collect.Sets;
import com.google.protobuf.ByteString;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.splicesig.Bundle;
import org.splicesig.KeyId;
import org.splicesig.federation.internal.wire.Bundles;
import org.splicesig.federation.internal.wire.HistoryFrames;
import org.splicesig.federation.internal.wire.Note;
import org.splicesig.federation.internal.wire.OutboxPlace;

/**
 * What is to go to peers, in order. A dispatch is one row however large its audience. Once all of
 * that has acknowledged it, it is kept for a while, for a peer that is restored from a backup or a
 * key that is revoked.
 */
final class DispatchTable {
  private static final Duration PROMPT = Duration.ofMinutes(10);

  /** A peer's dispatches lie among all the others'. One transaction crosses so many at most. */
  private static final int STEP = 4096;

  /** A conversation's messages after one position and up to another. */
  record Stretch(ByteString conversation, long after, long through) {}

  /** The blocks of a sequence whose seals are to go. */
  record Blocks(long sequence, long first, long last) {}

  /**
   * A row, without its bundle. With none of that, a history or seals, it stands for the runs at its
   * own {@code count} positions.
   *
   * @param keptFrom the time from which its days count
   */
  record Dispatch(
      long position,
      int count,
      long span,
      long bytes,
      long audience,
      Set<String> peers,
      long at,
      long keptFrom,
      @Nullable KeyId ownKey,
      @Nullable Stretch history,
      @Nullable Blocks seals,
      boolean hasBundle) {
    /** Returns the position just before it. */
    long start() {
      return position - span;
    }

    /** Returns whether it stands for runs that this node has sent. */
    boolean isSent() {
      return ownKey != null && !hasBundle;
    }
  }

  interface Visitor {
    boolean wantsMore(Dispatch dispatch) throws SQLException;
  }

  private final Sql sql;
  private final InstantSource clock;
  private final PositionCounter positions;
  private final AudienceTable audiences;
  private final OutletTable outlets;

  DispatchTable(
      Sql sql,
      InstantSource clock,
      PositionCounter positions,
      AudienceTable audiences,
      OutletTable outlets) {
    this.sql = sql;
    this.clock = clock;
    this.positions = positions;
    this.audiences = audiences;
    this.outlets = outlets;
  }

  void addSent(List<String> to, RunTable.Added runs, KeyId key) throws SQLException {
    insert(to, runs, "own_key", key.value());
  }

  /** Queues runs for all of {@code onward} but their author and the peer that brought them. */
  void addRelayed(
      List<String> onward, RunTable.Added runs, String author, KeyId key, String carrier)
      throws SQLException {
    List<String> to =
        onward.stream().filter(peer -> !peer.equals(author) && !peer.equals(carrier)).toList();
    insert(onward, to, runs, "author, carrier, author_key", author, carrier, key.value());
  }

  /** Returns the dispatch that relayed a message under another key than this, or 0. */
  long relayedUnderAnother(long message, KeyId key) throws SQLException {
    return sql.number(
        """
        SELECT position FROM (SELECT position, count, author_key FROM dispatch WHERE position >= ?1
        ORDER BY position LIMIT 1) AS next WHERE position - count < ?1 AND author_key <> ?2
        """,
        message,
        key.value());
  }

  /**
   * Queues a copy for those of {@code onward} that an earlier dispatch was for, and returns the
   * bytes to charge its author. The schema takes them off again.
   */
  long addRelayedAgain(List<String> onward, long earlier, Bundle bundle) throws SQLException {
    List<String> to = new ArrayList<>(onward);
    scan(earlier - 1, earlier, first -> to.retainAll(first.peers));
    int count = bundle.messages().size();
    ByteString encoded = Bundles.encode(bundle);
    var place = new RunTable.Added(positions.advance(count), count, encoded.size());
    insert(to, place, "author, carrier, bundle", bundle.origin(), bundle.origin(), encoded);
    return to.isEmpty() ? 0 : place.bytes();
  }

  void addHistory(List<String> to, String conversation, long after, long through)
      throws SQLException {
    var place = new RunTable.Added(positions.advance(1), 0, 0);
    insert(to, place, "conversation, after, through", Sql.name(conversation), after, through);
  }

  /**
   * Queues the seals of some blocks. {@code except} is empty, or has their origin and their
   * carrier.
   */
  void addSeals(List<String> to, long sequence, long first, long last, List<String> except)
      throws SQLException {
    addNote(to, except, 0, "sequence, after, through", sequence, first, last);
  }

  /**
   * Returns the bytes to charge its origin, if it is passed on. The schema takes them off again.
   */
  long addErasure(List<String> to, Note note, List<String> except) throws SQLException {
    return addNote(to, except, note.bytes(), "bundle", HistoryFrames.encode(note))
        ? note.bytes()
        : 0;
  }

  private boolean addNote(
      List<String> audience, List<String> except, long bytes, String columns, Object... values)
      throws SQLException {
    List<String> to = audience.stream().filter(peer -> !except.contains(peer)).toList();
    if (!to.isEmpty()) {
      var place = new RunTable.Added(positions.advance(1), 0, bytes);
      String all = except.isEmpty() ? columns : columns + ", author, carrier";
      insert(audience, to, place, all, ObjectArrays.concat(values, except.toArray(), Object.class));
    }
    return !to.isEmpty();
  }

  /** Makes one row of neighbours that differ only in their runs. */
  void join(List<Dispatch> all) throws SQLException {
    if (all.size() > 1) {
      Dispatch last = all.get(all.size() - 1);
      sql.update(
          "DELETE FROM dispatch WHERE position >= ? AND position < ?",
          all.get(0).position,
          last.position);
      sql.update(
          "UPDATE dispatch SET count = ?, bytes = ?, span = ?, kept_from = ? WHERE position = ?",
          all.stream().mapToLong(Dispatch::count).sum(),
          all.stream().mapToLong(Dispatch::bytes).sum(),
          last.position - all.get(0).start(),
          all.stream().mapToLong(Dispatch::keptFrom).max().orElseThrow(),
          last.position);
    }
  }

  void addCopy(List<String> to, Bundle bundle) throws SQLException {
    int count = bundle.messages().size();
    ByteString encoded = Bundles.encode(bundle);
    insert(
        to, new RunTable.Added(positions.advance(count), count, encoded.size()), "bundle", encoded);
  }

  private void insert(List<String> to, RunTable.Added place, String columns, Object... values)
      throws SQLException {
    insert(to, to, place, columns, values);
  }

  private void insert(
      List<String> audience,
      List<String> to,
      RunTable.Added place,
      String columns,
      Object... values)
      throws SQLException {
    if (to.isEmpty()) {
      return;
    }
    Object[] common = {
      place.last(), place.count(), place.bytes(), audiences.id(audience), clock.millis()
    };
    sql.update(
        "INSERT INTO dispatch (position, count, bytes, audience, at, "
            + columns
            + ") VALUES (?, ?, ?, ?, ?"
            + ", ?".repeat(values.length)
            + ")",
        ObjectArrays.concat(common, values, Object.class));
    to.forEach(peer -> outlets.grow(peer, place.last(), place.count(), place.bytes()));
  }

  /** Returns how far one transaction goes from a position towards a later one. */
  long stepOn(long from, long to) throws SQLException {
    return to - from <= STEP ? to : endOfStep(from, to, "ASC", STEP - 1).orElse(to);
  }

  /** Returns how far one goes towards an earlier one. */
  long stepBack(long from, long to) throws SQLException {
    return from - to <= STEP ? to : endOfStep(to, from, "DESC", STEP).orElse(to);
  }

  private Optional<Long> endOfStep(long after, long through, String order, int skipped)
      throws SQLException {
    return sql.find(
        row -> row.getLong(1),
        "SELECT position FROM dispatch WHERE position > ? AND position <= ? ORDER BY position "
            + order
            + " LIMIT 1 OFFSET ?",
        after,
        through,
        skipped);
  }

  /** Visits, in order, the dispatches that end after one position and not after another. */
  void scan(long after, long through, Visitor visitor) throws SQLException {
    scan("", after, through, visitor);
  }

  /** Visits those of them that are for one peer. */
  void scan(String peer, OutboxPlace after, long through, Visitor visitor) throws SQLException {
    scan(after.through(), through, each -> !each.peers.contains(peer) || visitor.wantsMore(each));
  }

  /** Returns a peer's histories that end after a position. */
  List<Dispatch> histories(String peer, long after) throws SQLException {
    List<Dispatch> all = new ArrayList<>();
    scan(
        "INDEXED BY dispatch_of_history WHERE conversation IS NOT NULL AND",
        after,
        Long.MAX_VALUE,
        each -> !each.peers.contains(peer) || all.add(each));
    return all;
  }

  private void scan(String narrowed, long after, long through, Visitor visitor)
      throws SQLException {
    sql.scan(
        row -> visitor.wantsMore(read(row)),
        """
        SELECT position, count, bytes, audience, at, coalesce(kept_from, at), own_key, author, carrier,
        conversation, after, through, bundle IS NOT NULL, coalesce(span, nullif(count, 0), 1),
        sequence FROM dispatch
        """
            + (narrowed.isEmpty() ? "WHERE" : narrowed)
            + " position > ? AND position <= ? ORDER BY position",
        after,
        through);
  }

  private Dispatch read(ResultSet row) throws SQLException {
    Set<String> peers = audiences.peers(row.getLong(4));
    String author = row.getString(8);
    if (author != null) {
      peers = Sets.difference(peers, ImmutableSet.of(author, row.getString(9)));
    }
    int count = row.getInt(2);
    return new Dispatch(
        row.getLong(1),
        count,
        row.getLong(14),
        row.getLong(3),
        row.getLong(4),
        peers,
        row.getLong(5),
        row.getLong(6),
        row.getObject(7) == null ? null : new KeyId(row.getLong(7)),
        row.getObject(10) == null
            ? null
            : new Stretch(Sql.blob(row, 10), row.getLong(11), row.getLong(12)),
        row.getObject(15) == null
            ? null
            : new Blocks(row.getLong(15), row.getLong(11), row.getLong(12)),
        row.getBoolean(13));
  }

  ByteString bundle(Dispatch dispatch) throws SQLException {
    return sql.find(
            row -> Sql.blob(row, 1),
            "SELECT bundle FROM dispatch WHERE position = ?",
            dispatch.position)
        .orElseThrow();
  }

  /** What waited out an outage is kept from now on. The rest is not worth a rewrite. */
  void noteAcknowledged(Dispatch dispatch) throws SQLException {
    long now = clock.millis();
    if (dispatch.keptFrom < now - PROMPT.toMillis()) {
      sql.update("UPDATE dispatch SET kept_from = ? WHERE position = ?", now, dispatch.position);
    }
  }

  void delete(Dispatch dispatch) throws SQLException {
    sql.update("DELETE FROM dispatch WHERE position = ?", dispatch.position);
  }
}
