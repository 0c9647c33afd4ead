package org.splicesig.federation.internal.store.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.primitives.ImmutableIntArray;
import com.google.protobuf.ByteString;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.splicesig.Cutter;
import org.splicesig.federation.internal.store.Piece;
import org.splicesig.federation.internal.store.Store;

/** What readers see: valid messages, once each, in runs that share a signature. */
final class ConversationTable {

  private static final int PAGE_NAMES = 1000;

  /** A conversation, and when it last had news. */
  record News(String conversation, long position) {}

  private final Sql sql;
  private final InstantSource clock;
  private final PositionCounter positions;
  private final RootSignatureTable roots;
  private final IdentityTable identities;
  private final Consumer<String> onNews;

  ConversationTable(
      Sql sql,
      InstantSource clock,
      PositionCounter positions,
      RootSignatureTable roots,
      IdentityTable identities,
      Consumer<String> onNews) {
    this.onNews = onNews;
    this.sql = sql;
    this.clock = clock;
    this.positions = positions;
    this.roots = roots;
    this.identities = identities;
  }

  /** Publishes messages that this node has just signed, and that so cannot be duplicates. */
  void publishOwn(Cutter signed, int[] indexes) throws SQLException {
    List<IdentityTable.Identity> added =
        Arrays.stream(indexes)
            .mapToObj(index -> IdentityTable.Identity.of(signed.inspection().id(index)))
            .toList();
    for (Piece piece : append(signed, indexes, added)) {
      announce(piece.conversation());
    }
  }

  /** Publishes those of a valid bundle's messages that are new, and returns how many. */
  int publish(Cutter evidence) throws SQLException {
    Set<IdentityTable.Identity> added = new HashSet<>();
    ImmutableIntArray.Builder indexes = ImmutableIntArray.builder();
    for (int i = 0; i < evidence.messages().size(); i++) {
      var identity = IdentityTable.Identity.of(evidence.inspection().id(i));
      if (!identities.contains(identity) && added.add(identity)) {
        indexes.add(i);
      }
    }
    append(evidence, indexes.build().toArray(), added);
    return added.size();
  }

  private List<Piece> append(Cutter bundle, int[] indexes, Collection<IdentityTable.Identity> added)
      throws SQLException {
    if (indexes.length == 0) {
      return List.of();
    }
    identities.add(added);
    long last = positions.advance(indexes.length);
    long root = roots.use(ByteString.copyFrom(bundle.inspection().rootSignature()), last);
    long position = last - indexes.length;
    List<Piece> pieces = Piece.cut(bundle, indexes);
    for (Piece piece : pieces) {
      position += piece.count();
      sql.update(
          "INSERT INTO run VALUES (?, ?, ?, ?, ?, ?)",
          position,
          Sql.name(piece.conversation()),
          piece.count(),
          clock.millis(),
          root,
          piece.encoded());
    }
    return pieces;
  }

  /** Notes that a conversation has something new, verified or not. */
  void announce(String conversation) throws SQLException {
    onNews.accept(conversation);
    sql.update(
        "INSERT INTO conversation VALUES (?, ?, 0) ON CONFLICT DO UPDATE SET news = excluded.news",
        Sql.name(conversation),
        positions.advance(1));
  }

  /**
   * Forgets the name of a conversation that holds nothing. If retention emptied it, its row stays
   * under a hash of the name, so that a reader whose cursor was overtaken is still told so.
   */
  void forgetIfEmpty(String conversation) throws SQLException {
    long expired =
        sql.number(
            """
            DELETE FROM conversation WHERE name = ?1
              AND NOT EXISTS (SELECT 1 FROM run WHERE conversation = ?1)
              AND NOT EXISTS (SELECT 1 FROM piece WHERE conversation = ?1) RETURNING expired
            """,
            Sql.name(conversation));
    if (expired > 0) {
      sql.update("REPLACE INTO conversation VALUES (?, 0, ?)", hashed(conversation), expired);
    }
  }

  /** Forgets every name that holds nothing. It reads all the names. */
  void forgetAllEmpty() throws SQLException {
    List<News> page = news("", 0, PAGE_NAMES);
    while (!page.isEmpty()) {
      for (News name : page) {
        forgetIfEmpty(name.conversation());
      }
      page = news("", page.get(page.size() - 1).position(), PAGE_NAMES);
    }
  }

  /** It sorts after every name, so no list of conversations has it. */
  private static ByteString hashed(String conversation) {
    byte[] hash = Hashing.sha256().hashString(conversation, UTF_8).asBytes();
    return pastAll("").concat(ByteString.copyFrom(hash, 0, 16));
  }

  /** Returns the position of the newest message that retention has taken, or 0. */
  long expired(String conversation) throws SQLException {
    return sql.number(
        "SELECT max(expired) FROM conversation WHERE name IN (?, ?)",
        Sql.name(conversation),
        hashed(conversation));
  }

  /** Returns whether a conversation has ever had news here. */
  boolean exists(String conversation) throws SQLException {
    return sql.number("SELECT count(*) FROM conversation WHERE name = ?", Sql.name(conversation))
        > 0;
  }

  /** Counts the messages after a position, and stops once there are {@code enough}. */
  int count(String conversation, long after, int enough) throws SQLException {
    int[] found = {0};
    sql.scan(
        row -> {
          found[0] += (int) Math.min(row.getInt(2), row.getLong(1) - after);
          return found[0] < enough;
        },
        "SELECT position, count FROM run WHERE conversation = ? AND position > ? ORDER BY position",
        Sql.name(conversation),
        after);
    return found[0];
  }

  /** Returns the position that the newest {@code count} messages follow, or all that are kept. */
  long beforeLast(String conversation, int count) throws SQLException {
    long[] position = {expired(conversation)};
    int[] left = {count};
    sql.scan(
        row -> {
          if (row.getInt(2) > left[0]) {
            position[0] = row.getLong(1) - left[0];
            return false;
          }
          left[0] -= row.getInt(2);
          return true;
        },
        "SELECT position, count FROM run WHERE conversation = ? ORDER BY position DESC",
        Sql.name(conversation));
    return position[0];
  }

  /** Returns the runs that hold the next {@code limit} messages, or fewer if they are large. */
  List<Store.Run> after(String conversation, long after, int limit) throws SQLException {
    List<Store.Run> runs = new ArrayList<>();
    var left = new PageBudget(limit, Store.PAGE_BYTES);
    sql.scan(
        row -> {
          var piece = new Piece(conversation, row.getInt(2), Sql.blob(row, 3));
          long last = row.getLong(1);
          ByteString rootSignature = Sql.blob(row, 4);
          runs.add(new Store.Run(positions.cursor(last), piece, rootSignature));
          return left.take(
              Math.min(piece.count(), last - after), piece.encoded().size() + rootSignature.size());
        },
        """
        SELECT position, count, piece, signature FROM run JOIN root ON root.id = run.root
        WHERE conversation = ? AND position > ? ORDER BY position
        """,
        Sql.name(conversation),
        after);
    return runs;
  }

  /** Returns the conversations under a prefix that have had news after a position, oldest first. */
  List<News> news(String prefix, long after, int limit) throws SQLException {
    return sql.list(
        row -> new News(Sql.blob(row, 1).toStringUtf8(), row.getLong(2)),
        "SELECT name, news FROM conversation WHERE news > ? AND +name >= ? AND +name < ? ORDER BY news LIMIT ?",
        after,
        Sql.name(prefix),
        pastAll(prefix),
        limit);
  }

  /** Returns the position that the news of the latest {@code count} under a prefix follows. */
  long beforeLastNews(String prefix, int count) throws SQLException {
    return sql.number(
        "SELECT news FROM conversation WHERE news > 0 AND +name >= ? AND +name < ?"
            + " ORDER BY news DESC LIMIT 1 OFFSET ?",
        Sql.name(prefix),
        pastAll(prefix),
        count);
  }

  /** No byte of UTF-8 is as high as the one that this adds. */
  private static ByteString pastAll(String prefix) {
    return Sql.name(prefix).concat(ByteString.copyFrom(new byte[] {(byte) 0xFF}));
  }
}
