package org.splicesig.federation.internal.store.jdbc;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.protobuf.ByteString;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.Inspection;
import org.splicesig.KeyId;
import org.splicesig.Message;
import org.splicesig.SignatureParts;
import org.splicesig.federation.internal.store.Piece;
import org.splicesig.federation.internal.store.Selection;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.wire.Bundles;

/**
 * What has arrived and is not yet verified. A bundle is cut into pieces as it is stored, so that a
 * reader verifies its own conversation and no other. What the pieces share, the root signature and
 * the splices, is kept once, as their arrival.
 */
final class InboxTable {
  private static final int PAGE_BYTES = 1 << 20;
  private static final int CHAIN_BYTES = 8 << 20;

  /** About what a row and its indexes take beside the piece. */
  private static final int ROW_BYTES = 128;

  /** How many pieces that were set aside one transaction moves. */
  private static final int STEP = 256;

  private static final String OLDER =
      "SELECT id FROM piece WHERE peer = ? AND state > 0 AND state = ? AND at < ? ORDER BY at LIMIT "
          + STEP;

  private static final String PIECES =
      """
      SELECT piece.id, arrival, conversation, count, piece, root_signature, piece.key_id
      FROM piece JOIN arrival ON arrival.id = piece.arrival
      """;

  /** Why a piece is still here. The numbers are stored. */
  enum State {
    WAITING(0),
    /** Its key is not trusted; it is tried again when that key is trusted or revoked. */
    UNKNOWN_KEY(1),
    REVOKED(2),
    /** Its sender is to send it again, behind what a revoked key signed. */
    SUPERSEDED(3),
    /** The operator has asked to be rid of it. */
    PURGED(4);

    final int number;

    State(int number) {
      this.number = number;
    }
  }

  private final Sql sql;
  private final InstantSource clock;
  private final ConversationTable conversations;

  InboxTable(Sql sql, InstantSource clock, ConversationTable conversations) {
    this.sql = sql;
    this.clock = clock;
    this.conversations = conversations;
  }

  ByteString lastId(String peer) throws SQLException {
    return sql.find(row -> Sql.blob(row, 1), "SELECT last_id FROM inlet WHERE peer = ?", peer)
        .orElse(ByteString.EMPTY);
  }

  /** To be called before a transaction's {@link #add}s. */
  void setLastId(String peer, ByteString id) throws SQLException {
    sql.update(
        "INSERT INTO inlet (peer, last_id) VALUES (?, ?)"
            + " ON CONFLICT (peer) DO UPDATE SET last_id = excluded.last_id",
        peer,
        id);
  }

  /** Stores the messages at {@code indexes}, one or more. */
  void add(String peer, Cutter bundle, int[] indexes) throws SQLException {
    Inspection claimed = bundle.inspection();
    // Any one message, as a digest, is enough to carry the splices.
    Bundle link = Piece.withoutRoot(bundle.bundle(indexes[0]));
    byte[] rootSignature = claimed.rootSignature();
    long bytes = (long) ROW_BYTES + link.signatureLength() + rootSignature.length;
    long arrival =
        sql.number(
            "INSERT INTO arrival (peer, origin, key_id, tree, size, splice, bytes, context, digest, proof, root_signature)"
                + " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
            peer,
            bundle.origin(),
            claimed.keyId().value(),
            claimed.treeId(),
            claimed.treeSize(),
            Iterables.getLast(claimed.splices(), 0L),
            bytes,
            Sql.name(link.messages().get(0).context()),
            link.messages().get(0).digest(),
            link.signature(),
            rootSignature);
    for (int[] group : Piece.group(bundle.messages(), indexes)) {
      Piece piece = Piece.of(bundle.withoutSplices(), group);
      int size = piece.encoded().size() + ROW_BYTES;
      bytes += size;
      sql.queue(
          "INSERT INTO piece (arrival, peer, conversation, state, key_id, count, size, at, piece)"
              + " VALUES (?, ?, ?, 0, ?, ?, ?, ?, ?)",
          arrival,
          peer,
          Sql.name(piece.conversation()),
          claimed.keyId().value(),
          piece.count(),
          size,
          clock.millis(),
          piece.encoded());
      conversations.announce(piece.conversation());
    }
    charge(peer, indexes.length, bytes);
  }

  private void charge(String peer, long messages, long bytes) throws SQLException {
    sql.queue(
        "UPDATE inlet SET messages = messages + ?, bytes = bytes + ? WHERE peer = ?",
        messages,
        bytes,
        peer);
  }

  long bytes(String peer) throws SQLException {
    return sql.number("SELECT bytes FROM inlet WHERE peer = ?", peer);
  }

  Store.InboxTotals totals(String peer) throws SQLException {
    return sql.find(
            row -> new Store.InboxTotals(row.getLong(1), row.getLong(2), row.getLong(3)),
            "SELECT messages, bytes, set_aside FROM inlet WHERE peer = ?",
            peer)
        .orElse(new Store.InboxTotals(0, 0, 0));
  }

  /** Returns the peers whose inboxes hold anything. */
  List<String> peers() throws SQLException {
    return sql.list(row -> row.getString(1), "SELECT peer FROM inlet WHERE bytes > 0");
  }

  /** Returns the peers from which a selection has pieces waiting. */
  List<String> peers(Selection selection) throws SQLException {
    String conversation = selection.name();
    if (selection.isPrefix()) {
      return sql.list(
          row -> row.getString(1),
          """
          SELECT peer FROM inlet WHERE messages > set_aside AND EXISTS (SELECT 1 FROM piece
          INDEXED BY piece_waiting WHERE piece.peer = inlet.peer AND state = 0
          AND +conversation >= ? AND +conversation < ?)
          """,
          Sql.name(conversation),
          Sql.pastAll(conversation));
    }
    List<String> peers = new ArrayList<>();
    for (Optional<String> next = peerAfter(conversation, "");
        next.isPresent();
        next = peerAfter(conversation, next.get())) {
      peers.add(next.get());
    }
    return peers;
  }

  private Optional<String> peerAfter(String conversation, String peer) throws SQLException {
    return sql.find(
        row -> row.getString(1),
        "SELECT peer FROM piece INDEXED BY piece_by_conversation"
            + " WHERE conversation = ? AND state = (SELECT 0) AND peer > ? ORDER BY peer LIMIT 1",
        Sql.name(conversation),
        peer);
  }

  /** Returns whether a peer has pieces waiting in any of some conversations. */
  boolean hasWaiting(String peer, Set<String> names) throws SQLException {
    if (newest(peer) > 0) {
      for (String name : names) {
        if (sql.number(
                "SELECT 1 FROM piece INDEXED BY piece_by_conversation"
                    + " WHERE conversation = ? AND state = (SELECT 0) AND peer = ? LIMIT 1",
                Sql.name(name),
                peer)
            == 1) {
          return true;
        }
      }
    }
    return false;
  }

  /** Returns the id of a peer's newest waiting piece, or 0. */
  long newest(String peer) throws SQLException {
    return sql.number("SELECT max(id) FROM piece WHERE peer = ? AND state = 0", peer);
  }

  /** Returns a peer's oldest waiting pieces of a selection. */
  List<Store.Waiting> waiting(String peer, Selection selection, int messages) throws SQLException {
    String conversation = selection.name();
    if (selection.isPrefix()) {
      return page(
          messages,
          PIECES
              + "WHERE piece.peer = ? AND state = 0 AND +conversation >= ? AND +conversation < ? ORDER BY piece.id",
          peer,
          Sql.name(conversation),
          Sql.pastAll(conversation));
    }
    return page(
        messages,
        PIECES
            + "WHERE conversation = ? AND state = (SELECT 0) AND piece.peer = ? ORDER BY piece.id",
        Sql.name(conversation),
        peer);
  }

  /** Returns a peer's oldest waiting pieces, up to an id. */
  List<Store.Waiting> waiting(String peer, long through, int messages) throws SQLException {
    return page(
        messages,
        PIECES + "WHERE piece.peer = ? AND state = 0 AND piece.id <= ? ORDER BY piece.id",
        peer,
        through);
  }

  private List<Store.Waiting> page(int messages, String query, Object... arguments)
      throws SQLException {
    List<Store.Waiting> page = new ArrayList<>();
    var left = new PageBudget(messages, PAGE_BYTES);
    sql.scan(
        row -> {
          var piece = new Piece(Sql.blob(row, 3).toStringUtf8(), row.getInt(4), Sql.blob(row, 5));
          Store.Waiting before = Iterables.getLast(page, null);
          ByteString rootSignature =
              before != null && before.arrival() == row.getLong(2)
                  ? before.rootSignature()
                  : Sql.blob(row, 6);
          page.add(
              new Store.Waiting(
                  row.getLong(1), row.getLong(2), new KeyId(row.getLong(7)), piece, rootSignature));
          // Each verdict will have a copy of the root signature, which takes memory and no time.
          return left.take(piece.count(), piece.encoded().size() + rootSignature.size() / 4);
        },
        query,
        arguments);
    return page;
  }

  /**
   * Returns, oldest first, one message of each later batch that says it is spliced to an arrival,
   * or to the one before it in this list. Checking the last would authenticate them all.
   */
  List<Bundle> chain(long arrival, int limit) throws SQLException {
    List<Bundle> chain = new ArrayList<>();
    long[] size = {sql.number("SELECT size FROM arrival WHERE id = ?", arrival)};
    var left = new PageBudget(limit, CHAIN_BYTES);
    sql.scan(
        row -> {
          if (row.getLong(1) == size[0]) {
            return left.take(1, 0); // Another frame of the same batch.
          }
          if (row.getLong(2) != size[0]) {
            return false;
          }
          size[0] = row.getLong(1);
          Message message = Message.ofDigest(row.getBytes(5), Sql.blob(row, 4).toStringUtf8());
          Bundle link =
              Bundle.of(
                  row.getString(3),
                  List.of(message),
                  SignatureParts.join(row.getBytes(6), row.getBytes(7)));
          chain.add(link);
          return left.take(1, link.signatureLength());
        },
        """
        SELECT size, splice, origin, context, digest, proof, root_signature FROM arrival
        WHERE (peer, tree) = (SELECT peer, tree FROM arrival WHERE id = ?1) AND id > ?1 ORDER BY id
        """,
        arrival);
    return chain;
  }

  /** Returns when each of these pieces came, if it is still waiting. */
  Map<Long, Long> waitingSince(List<Long> ids) throws SQLException {
    Map<Long, Long> since = new HashMap<>();
    sql.scanIn(
        row -> since.put(row.getLong(1), row.getLong(2)),
        "SELECT id, at FROM piece WHERE id IN (%s) AND +state = 0",
        ids);
    return since;
  }

  /** Puts what is left of a piece in its place, once so many of its messages have been erased. */
  void shorten(long id, Bundle rest, int erased) throws SQLException {
    sql.update(
        """
        UPDATE inlet SET messages = messages - ?2, set_aside = set_aside - CASE WHEN state > 0 THEN ?2 ELSE 0 END
        FROM piece WHERE piece.id = ?1 AND inlet.peer = piece.peer
        """,
        id,
        erased);
    sql.update(
        "UPDATE piece SET count = count - ?, piece = ? WHERE id = ?",
        erased,
        Bundles.encode(rest),
        id);
  }

  /**
   * Drops the digest and salt that an arrival keeps of one message, in the conversations that have
   * an erasure. That costs only a root check each.
   */
  void forgetLinks() throws SQLException {
    sql.update(
        "UPDATE arrival SET splice = -1, digest = ?, proof = ? WHERE splice >= 0"
            + " AND EXISTS (SELECT 1 FROM erased WHERE erased.conversation = arrival.context)",
        ByteString.EMPTY,
        ByteString.EMPTY);
  }

  /** Has a conversation's revoked pieces wait again, since a new seal may hold some. */
  void releaseUnsealed(String conversation) throws SQLException {
    release("SELECT id FROM piece WHERE conversation = ? AND state = 2", Sql.name(conversation));
  }

  /** Has retention drop all that an origin has brought or written. */
  void condemn(String origin) throws SQLException {
    sql.update(
        "UPDATE piece SET state = ?2 WHERE arrival IN (SELECT id FROM arrival WHERE ?1 IN (peer, origin))",
        origin,
        State.PURGED.number);
    sql.update("DELETE FROM note WHERE ?1 IN (peer, origin)", origin);
    sql.update("DELETE FROM want WHERE ?1 IN (peer, origin)", origin);
  }

  void remove(long id) throws SQLException {
    remove(List.of(id), Set.of());
  }

  /**
   * Takes pieces out, and an arrival with the last of its pieces.
   *
   * @param notEmpty conversations that are known to hold something else
   */
  void remove(List<Long> ids, Set<String> notEmpty) throws SQLException {
    record Gone(String peer, long messages, long bytes) {}
    List<Gone> gone = new ArrayList<>();
    Set<Long> arrivals = new HashSet<>();
    Set<String> names = new HashSet<>();
    sql.scanIn(
        row -> {
          arrivals.add(row.getLong(4));
          names.add(Sql.blob(row, 5).toStringUtf8());
          return gone.add(new Gone(row.getString(1), row.getLong(2), row.getLong(3)));
        },
        "DELETE FROM piece WHERE id IN (%s) RETURNING peer, count, size, arrival, conversation",
        ids);
    sql.scanIn(
        row -> gone.add(new Gone(row.getString(1), 0, row.getLong(2))),
        "DELETE FROM arrival WHERE id IN (%s) AND NOT EXISTS (SELECT 1 FROM piece WHERE piece.arrival = arrival.id) RETURNING peer, bytes",
        List.copyOf(arrivals));
    for (Map.Entry<String, List<Gone>> each :
        gone.stream().collect(Collectors.groupingBy(Gone::peer)).entrySet()) {
      charge(
          each.getKey(),
          -each.getValue().stream().mapToLong(Gone::messages).sum(),
          -each.getValue().stream().mapToLong(Gone::bytes).sum());
    }
    for (String name : Sets.difference(names, notEmpty)) {
      conversations.forgetIfEmpty(name);
    }
  }

  void setAside(long id, State why) throws SQLException {
    sql.update("UPDATE piece SET state = ? WHERE id = ? AND +state = 0", why.number, id);
  }

  /**
   * Sets aside what a peer has sent, from the first piece that its revoked key signed. The peer
   * sends all that again, and the later pieces would otherwise be published ahead of the earlier.
   */
  void supersede(String peer, KeyId revoked) throws SQLException {
    sql.update(
        """
        UPDATE piece SET state = CASE WHEN key_id = ?2 THEN 2 ELSE 3 END, at = ?3 WHERE peer = ?1 AND state < 2
          AND arrival >= (SELECT min(id) FROM arrival WHERE peer = ?1 AND origin = ?1 AND key_id = ?2)
        """,
        peer,
        revoked.value(),
        clock.millis());
  }

  /** Has some of a peer's pieces wait again that lacked a key, and returns whether any. */
  boolean release(String peer, KeyId key) throws SQLException {
    return release(
        "SELECT id FROM piece WHERE peer = ? AND state = 1 AND key_id = ? LIMIT " + STEP,
        peer,
        key.value());
  }

  /** Has some of a peer's pieces wait again that were superseded before a time. */
  boolean releaseSuperseded(String peer, long before) throws SQLException {
    return release(OLDER, peer, State.SUPERSEDED.number, before);
  }

  private boolean release(String ids, Object... arguments) throws SQLException {
    Set<String> names =
        new LinkedHashSet<>(
            sql.list(
                row -> Sql.blob(row, 1).toStringUtf8(),
                "UPDATE piece SET state = 0 WHERE id IN (" + ids + ") RETURNING conversation",
                arguments));
    for (String name : names) {
      conversations.announce(name);
    }
    return !names.isEmpty();
  }

  /**
   * Drops some of a peer's oldest pieces that lack a key, if its inbox has more than {@code limit}
   * bytes and nothing else in it that could go instead. Returns whether it dropped any.
   */
  boolean dropExcess(String peer, long limit, Consumer<Store.Dropped> onDrop) throws SQLException {
    return hasExcess(peer, limit) && drop(peer, State.UNKNOWN_KEY, Long.MAX_VALUE, limit, onDrop);
  }

  /** Returns whether {@link #dropExcess} would drop any. */
  boolean hasExcess(String peer, long limit) throws SQLException {
    return bytes(peer) > limit
        && newest(peer) == 0
        && sql.number(
                "SELECT 1 FROM piece WHERE peer = ? AND state > 0 AND state > 1 LIMIT 1", peer)
            == 0;
  }

  /** Drops some of a peer's pieces that were set aside before a time, and returns whether any. */
  boolean drop(String peer, State why, long before, Consumer<Store.Dropped> onDrop)
      throws SQLException {
    return drop(peer, why, before, 0, onDrop);
  }

  private boolean drop(
      String peer, State why, long before, long keptBytes, Consumer<Store.Dropped> onDrop)
      throws SQLException {
    List<Long> ids = sql.list(row -> row.getLong(1), OLDER, peer, why.number, before);
    if (ids.isEmpty()) {
      return false;
    }
    Store.InboxTotals was = totals(peer);
    long floor = Math.max(keptBytes, was.bytes() - Retention.STEP_BYTES);
    for (int i = 0; i < ids.size() && bytes(peer) > floor; i++) {
      remove(ids.get(i));
    }
    onDrop.accept(
        new Store.Dropped(peer, why == State.REVOKED, was.messages() - totals(peer).messages()));
    return true;
  }
}
