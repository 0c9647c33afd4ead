package org.splicesig.federation.internal.store.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;

/** The conversations' names, with when each last had news and how far it has expired. */
final class ConversationTable {

  private static final int PAGE_NAMES = 1000;

  /** A conversation, and when it last had news. */
  record News(String conversation, long position) {}

  private final Sql sql;
  private final PositionCounter positions;
  private final Consumer<String> onNews;

  ConversationTable(Sql sql, PositionCounter positions, Consumer<String> onNews) {
    this.sql = sql;
    this.positions = positions;
    this.onNews = onNews;
  }

  /** Notes that a conversation has something new, verified or not. */
  void announce(String conversation) throws SQLException {
    onNews.accept(conversation);
    // With VALUES, a driver may make one statement of a batch, which cannot have a name twice.
    sql.queue(
        "INSERT INTO conversation SELECT ?, ?, 0 WHERE true ON CONFLICT (name) DO UPDATE SET news = excluded.news",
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
      sql.update(
          "INSERT INTO conversation VALUES (?, 0, ?) ON CONFLICT (name) DO UPDATE SET expired = excluded.expired",
          hashed(conversation),
          expired);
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
    return Sql.pastAll("").concat(ByteString.copyFrom(hash, 0, 16));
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

  /** Returns the conversations under a prefix that have had news after a position, oldest first. */
  List<News> news(String prefix, long after, int limit) throws SQLException {
    return sql.list(
        row -> new News(Sql.blob(row, 1).toStringUtf8(), row.getLong(2)),
        "SELECT name, news FROM conversation WHERE news > ? AND +name >= ? AND +name < ? ORDER BY news LIMIT ?",
        after,
        Sql.name(prefix),
        Sql.pastAll(prefix),
        limit);
  }

  /** Returns the position that the news of the latest {@code count} under a prefix follows. */
  long beforeLastNews(String prefix, int count) throws SQLException {
    return sql.number(
        "SELECT news FROM conversation WHERE news > 0 AND +name >= ? AND +name < ?"
            + " ORDER BY news DESC LIMIT 1 OFFSET ?",
        Sql.name(prefix),
        Sql.pastAll(prefix),
        count);
  }
}
