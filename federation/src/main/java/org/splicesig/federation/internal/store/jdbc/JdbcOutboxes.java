package org.splicesig.federation.internal.store.jdbc;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.protobuf.ByteString;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.KeyId;
import org.splicesig.MessageId;
import org.splicesig.federation.internal.store.Outboxes;
import org.splicesig.federation.internal.store.Routing;
import org.splicesig.federation.internal.wire.BatchId;
import org.splicesig.federation.internal.wire.OutboxPlace;
import org.splicesig.federation.internal.wire.RefusedRuns;
import org.splicesig.federation.internal.wire.Resumption;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.Receipt;

/** The outboxes, as transactions on the tables. */
final class JdbcOutboxes implements Outboxes {
  private static final Receipt QUEUED = new Receipt(Receipt.State.QUEUED, "");
  private static final Receipt STORED = new Receipt(Receipt.State.STORED, "");
  private static final String REMOVED = "the peer was removed before it acknowledged the message";

  private final Database database;

  JdbcOutboxes(Database database) {
    this.database = database;
  }

  @Override
  public void forward(List<Bundle> bundles, List<String> to, Routing routing) {
    Set<String> conversations = new HashSet<>();
    bundles.forEach(bundle -> bundle.messages().forEach(each -> conversations.add(each.context())));
    database.writeIf(
        tables -> requireMembers(tables, conversations, to, routing),
        (tables, checked) -> {
          for (Bundle bundle : bundles) {
            Cutter whole = Cutter.ofWellFormed(bundle);
            int[] rest = tables.erased.notErased(whole);
            if (rest.length > 0) {
              tables.dispatches.addCopy(to, whole.bundle(rest));
            }
          }
        });
  }

  @Override
  public void forward(
      String conversation, Cursor after, Cursor through, List<String> to, Routing routing) {
    database.writeIf(
        tables -> requireMembers(tables, Set.of(conversation), to, routing),
        (tables, checked) -> {
          if (after.position() < through.position()) {
            addHistory(tables, conversation, after.position(), through.position(), to);
          }
        });
  }

  /** Queues a conversation's messages between two positions, and then the seals that hold them. */
  static void addHistory(
      Tables tables, String conversation, long after, long through, List<String> to)
      throws SQLException {
    tables.dispatches.addHistory(to, conversation, after, through);
    tables.recipients.addForward(conversation, to, after, through);
    for (long[] blocks :
        tables.sql.list(
            row -> new long[] {row.getLong(1), row.getLong(2), row.getLong(3)},
            """
            SELECT * FROM (SELECT id,
              (SELECT number FROM block WHERE block.sequence = sequence.id AND +last > ?2 ORDER BY number LIMIT 1) AS low,
              (SELECT number FROM block WHERE block.sequence = sequence.id AND +first <= ?3 ORDER BY number DESC LIMIT 1) AS high
            FROM sequence WHERE conversation = ?1 AND kind = 0) AS blocks WHERE low <= high
            """,
            Sql.name(conversation),
            after,
            through)) {
      tables.dispatches.addSeals(to, blocks[0], blocks[1], blocks[2], List.of());
    }
  }

  @Override
  public boolean recognises(String peer, ByteString lastId) {
    return database.read(
        tables -> {
          OutletTable.Outlet outlet = tables.outlets.get(peer);
          Optional<BatchId> id = BatchId.parse(lastId);
          return lastId.equals(outlet.lastId())
              || (id.isPresent() && isIssued(tables, outlet, id.get()));
        });
  }

  private static boolean isIssued(Tables tables, OutletTable.Outlet outlet, BatchId id)
      throws SQLException {
    long position = id.end().position();
    return position <= outlet.head()
        && id.tag() == (tables.positions.epoch(position) ^ outlet.salt());
  }

  private static boolean requireMembers(
      Tables tables, Set<String> conversations, List<String> to, Routing routing)
      throws SQLException {
    for (String conversation : conversations) {
      tables.rules(conversation, routing.latest()).requireMembers(to);
    }
    return true;
  }

  @Override
  public Resumption resume(String peer, ByteString lastId, Set<KeyId> stale) {
    Optional<OutboxPlace> again = database.read(tables -> firstStale(tables, peer, stale));
    Optional<Resumption> done;
    do {
      done = database.write(tables -> stepBack(tables, peer, lastId, stale, again));
    } while (done.isEmpty());
    return done.get();
  }

  /**
   * Returns the place before the first dispatch under a stale key, if any key has become stale
   * since the last link. That may be the key with which an older one's messages were signed again.
   */
  private static Optional<OutboxPlace> firstStale(Tables tables, String peer, Set<KeyId> stale)
      throws SQLException {
    OutletTable.Outlet outlet = tables.outlets.get(peer);
    List<OutboxPlace> found = new ArrayList<>();
    if (!outlet.stale().containsAll(stale)) {
      tables.dispatches.scan(
          peer,
          OutboxPlace.after(outlet.dropped()),
          outlet.head(),
          dispatch -> {
            if (dispatch.ownKey() != null && stale.contains(dispatch.ownKey())) {
              found.add(OutboxPlace.after(dispatch.start()));
            }
            return found.isEmpty();
          });
    }
    return found.stream().findFirst();
  }

  /** Moves a step towards where a link goes on, and returns that place once it is there. */
  private static Optional<Resumption> stepBack(
      Tables tables, String peer, ByteString lastId, Set<KeyId> stale, Optional<OutboxPlace> again)
      throws SQLException {
    OutletTable.Outlet outlet = tables.outlets.get(peer);
    Resumption named = locate(tables, outlet, lastId);
    OutboxPlace place =
        Comparators.max(
            OutboxPlace.after(outlet.dropped()),
            Comparators.min(named.after(), again.orElse(named.after())));
    long step = tables.dispatches.stepBack(outlet.acknowledged().through(), place.through());
    if (step > place.through()) {
      move(tables, peer, outlet, OutboxPlace.after(step), outlet.lastId());
      return Optional.empty();
    }
    if (again.isPresent()) {
      // Or a peer that is restored could name a batch that has been signed again since.
      tables.outlets.forgetIds(peer);
    }
    tables.outlets.setStale(peer, stale);
    tables.sql.update("DELETE FROM refusal WHERE run > ? AND peer = ?", place.through(), peer);
    // Until the peer acknowledges something, it names the same batch, which means this place.
    move(tables, peer, outlet, place, lastId);
    return Optional.of(new Resumption(place, named.gap()));
  }

  private static Resumption locate(Tables tables, OutletTable.Outlet outlet, ByteString lastId)
      throws SQLException {
    if (lastId.equals(outlet.lastId())) {
      return new Resumption(outlet.acknowledged(), /* gap= */ false);
    }
    var dropped = OutboxPlace.after(outlet.dropped());
    Optional<BatchId> id = BatchId.parse(lastId);
    if (id.isEmpty()) {
      // Version 1 of the store made shorter ids, which open with a count of the peer's messages.
      long count = lastId.size() == 2 * Long.BYTES ? lastId.asReadOnlyByteBuffer().getLong() : 0;
      return new Resumption(dropped, outlet.dropped() > 0 || count < outlet.droppedByVersion1());
    }
    return Resumption.of(
        id.get().end(), isIssued(tables, outlet, id.get()), outlet.acknowledged(), dropped);
  }

  private static void move(
      Tables tables, String peer, OutletTable.Outlet outlet, OutboxPlace place, ByteString lastId)
      throws SQLException {
    long from = outlet.acknowledged().through();
    boolean forwards = place.through() >= from;
    long[] change = {0, 0};
    tables.dispatches.scan(
        peer,
        forwards ? OutboxPlace.after(Math.max(from, outlet.quiet())) : place,
        forwards ? place.through() : from,
        dispatch -> {
          change[0] += forwards ? -dispatch.count() : dispatch.count();
          change[1] += forwards ? -dispatch.bytes() : dispatch.bytes();
          if (forwards) {
            tables.dispatches.noteAcknowledged(dispatch);
          }
          return true;
        });
    tables.outlets.move(peer, place, lastId, new Totals(change[0], change[1]));
    tables.changes().answered.add(peer);
  }

  @Override
  public Page next(String peer, OutboxPlace after, boolean singly) {
    // A restore ends every lease. A link that went on from its place would skip what is new there.
    return database.readFenced(tables -> new OutboxReader(tables, peer, after, singly).read());
  }

  @Override
  public void acknowledge(
      String peer, OutboxPlace place, ByteString lastId, List<RefusedRuns> refusals) {
    String refuse =
        "INSERT INTO refusal SELECT position, ?, ? FROM run WHERE position BETWEEN ? AND ?"
            + " AND audience IS NOT NULL %s ON CONFLICT (run, peer) DO UPDATE SET reason = excluded.reason";
    boolean done =
        database.writeUnsynced(
            tables -> {
              for (RefusedRuns each : refusals) {
                if (each.conversations().isEmpty()) {
                  tables.sql.update(
                      refuse.formatted(""), peer, each.reason(), each.first(), each.last());
                }
                for (String conversation : each.conversations()) {
                  tables.sql.update(
                      refuse.formatted("AND conversation = ?"),
                      peer,
                      each.reason(),
                      each.first(),
                      each.last(),
                      Sql.name(conversation));
                }
              }
              return stepOn(tables, peer, place, lastId);
            });
    while (!done) {
      done = database.writeUnsynced(tables -> stepOn(tables, peer, place, lastId));
    }
  }

  /** Moves a step towards a place that has been acknowledged, and returns whether it is there. */
  private static boolean stepOn(Tables tables, String peer, OutboxPlace place, ByteString lastId)
      throws SQLException {
    OutletTable.Outlet outlet = tables.outlets.get(peer);
    if (place.compareTo(outlet.acknowledged()) < 0) {
      return true; // The outbox was abandoned while its link lasted.
    }
    long from = Math.max(outlet.acknowledged().through(), outlet.quiet());
    long step = tables.dispatches.stepOn(from, place.through());
    boolean done = step == place.through();
    move(
        tables,
        peer,
        outlet,
        done ? place : OutboxPlace.after(step),
        lastId.isEmpty() ? outlet.lastId() : lastId);
    return done;
  }

  @Override
  public Optional<SortedMap<String, Receipt>> receipts(String conversation, MessageId id) {
    record Sent(long run, long audience) {}
    return database.read(
        tables -> {
          Optional<Sent> sent =
              tables.sql.find(
                  row -> new Sent(row.getLong(1), row.getLong(2)),
                  """
                  SELECT position, audience FROM (SELECT position, count, conversation, audience, form FROM run
                  WHERE position >= ?1 ORDER BY position LIMIT 1) AS next
                  WHERE position - count < ?1 AND conversation = ?2 AND audience IS NOT NULL AND form < 2
                  """,
                  tables.identities.position(IdentityTable.Identity.of(id)),
                  Sql.name(conversation));
          if (sent.isEmpty()) {
            return Optional.empty();
          }
          SortedMap<String, Receipt> receipts = new TreeMap<>();
          for (String peer : tables.audiences.peers(sent.get().audience())) {
            receipts.put(peer, receipt(tables.sql, peer, sent.get().run()));
          }
          return Optional.of(Collections.unmodifiableSortedMap(receipts));
        });
  }

  private static Receipt receipt(Sql sql, String peer, long run) throws SQLException {
    if (sql.number("SELECT acknowledged FROM outlet WHERE peer = ?", peer) < run) {
      return QUEUED;
    }
    return sql.find(
            row -> new Receipt(Receipt.State.REFUSED, row.getString(1)),
            """
            SELECT reason FROM refusal WHERE peer = ?1 AND run = ?2 UNION ALL
            SELECT ?3 FROM abandoned WHERE peer = ?1 AND through >= ?2 AND after < ?2 LIMIT 1
            """,
            peer,
            run,
            REMOVED)
        .orElse(STORED);
  }

  @Override
  public List<String> forwardedOrigins(String peer) {
    return database.read(
        tables ->
            tables.sql.list(
                row -> row.getString(1), "SELECT origin FROM forwarded WHERE peer = ?", peer));
  }

  @Override
  public void noteForwarded(String peer, Set<String> origins) {
    database.change(
        tables -> {
          for (String origin : origins) {
            tables.sql.update(
                "INSERT INTO forwarded VALUES (?, ?) ON CONFLICT DO NOTHING", peer, origin);
          }
        });
  }

  @Override
  public Totals totals(String peer) {
    return database.read(
        tables -> {
          OutletTable.Outlet outlet = tables.outlets.get(peer);
          Totals all = outlet.waiting();
          if (!outlet.isDone()) {
            for (DispatchTable.Dispatch history :
                tables.dispatches.histories(peer, outlet.acknowledged().through())) {
              all = plusRestOf(history, outlet.acknowledged(), all, tables.sql);
            }
          }
          return all;
        });
  }

  /**
   * A history is counted only when asked for, so that to queue one costs the same at any length.
   */
  private static Totals plusRestOf(
      DispatchTable.Dispatch dispatch, OutboxPlace place, Totals others, Sql sql)
      throws SQLException {
    DispatchTable.Stretch history = requireNonNull(dispatch.history());
    return sql.find(
            row -> new Totals(others.messages() + row.getLong(1), others.bytes() + row.getLong(2)),
            """
            SELECT sum(CASE WHEN position - count < ?2 THEN position - ?2 ELSE count END),
              sum(length(piece)) FROM run
            WHERE conversation = ?1 AND position > ?2 AND position <= ?3 AND form < 2
            """,
            history.conversation(),
            Math.max(history.after(), place.position() == dispatch.position() ? place.within() : 0),
            history.through())
        .orElseThrow();
  }

  @Override
  public void onQueued(Consumer<Set<String>> listener) {
    database.afterWrites(changes -> changes.tell(changes.queued, listener));
  }

  @Override
  public void onAnswered(Consumer<Set<String>> listener) {
    database.afterWrites(changes -> changes.tell(changes.answered, listener));
  }
}
