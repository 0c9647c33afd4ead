package org.splicesig.federation.internal.store.jdbc;

import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.splicesig.federation.internal.store.Conversations;
import org.splicesig.federation.internal.store.Routing;
import org.splicesig.federation.internal.store.Selection;
import org.splicesig.federation.model.ConversationList;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.model.History;
import org.splicesig.federation.model.MemberChange;
import org.splicesig.federation.model.Members;

/** What readers see, as transactions on the tables. */
final class JdbcConversations implements Conversations {
  private final Database database;

  JdbcConversations(Database database) {
    this.database = database;
  }

  @Override
  public Runs read(Selection selection, Start start, int limit) {
    start.after().ifPresent(cursor -> requireOf(selection.stream(), cursor));
    return database.read(
        tables -> {
          long after = position(tables, selection, start);
          boolean isFirst = !start.mustBeKept() && !tables.pages.hasAnyThrough(selection, after);
          return tables.pages.page(
              selection, after, tables.positions.last(), limit, PAGE_BYTES, isFirst);
        });
  }

  @Override
  public Runs readBefore(Selection selection, Cursor before, int limit) {
    requireOf(selection.stream(), before);
    return database.read(
        tables -> {
          requireIssued(tables, Optional.of(before));
          long through = before.position() - 1;
          long after = tables.pages.startOf(selection, through, limit, PAGE_BYTES);
          boolean isFirst = !tables.pages.hasAnyThrough(selection, after);
          return tables.pages.page(selection, after, through, limit, Long.MAX_VALUE, isFirst);
        });
  }

  @Override
  public int count(Selection selection, Start start, int enough) {
    start.after().ifPresent(cursor -> requireOf(selection.stream(), cursor));
    return database.read(
        tables -> tables.pages.count(selection, position(tables, selection, start), enough));
  }

  private static long position(Tables tables, Selection selection, Start start)
      throws SQLException {
    long expired = tables.pages.expired(selection);
    long after = start.after().map(Cursor::position).orElse(expired);
    requireIssued(tables, start.after()); // The store can be restored while a reader waits.
    if (start.mustBeKept() && after < expired) {
      throw expired("retention has taken messages that follow this cursor");
    }
    return Math.max(after, expired);
  }

  private static void requireOf(int stream, Cursor cursor) {
    if (cursor.stream() != 0 && cursor.stream() != stream) {
      throw new FederationException(
          FederationException.Reason.WRONG_CURSOR,
          "this cursor is from another stream: another conversation, prefix or list");
    }
  }

  private static void requireIssued(Tables tables, Optional<Cursor> cursor) throws SQLException {
    if (cursor.isPresent() && !tables.positions.issued(cursor.get())) {
      throw expired("this cursor is from before the store was restored, or from another store");
    }
  }

  private static FederationException expired(String cause) {
    return new FederationException(
        FederationException.Reason.CURSOR_EXPIRED, cause + "; read again with no cursor");
  }

  @Override
  public Cursor beforeLast(Selection selection, int count) {
    return database.read(
        tables ->
            tables.positions.cursor(tables.pages.beforeLast(selection, count), selection.stream()));
  }

  @Override
  public Optional<String> firstExisting(Collection<String> names) {
    return database.read(
        tables -> {
          for (String name : names) {
            if (tables.conversations.exists(name)
                || !tables.members.read(name).equals(Members.NONE)) {
              return Optional.of(name);
            }
          }
          return Optional.empty();
        });
  }

  @Override
  public ConversationList news(String prefix, Optional<Cursor> after, int limit) {
    after.ifPresent(cursor -> requireOf(Selection.LIST, cursor));
    return database.read(
        tables -> {
          requireIssued(tables, after);
          List<ConversationTable.News> news =
              tables.conversations.news(prefix, after.map(Cursor::position).orElse(0L), limit);
          long through =
              news.size() < limit ? tables.positions.last() : news.get(limit - 1).position();
          return new ConversationList(
              news.stream().map(ConversationTable.News::conversation).toList(),
              tables.positions.cursor(through, Selection.LIST));
        });
  }

  @Override
  public Cursor beforeLastNews(String prefix, int count) {
    return database.read(
        tables ->
            tables.positions.cursor(
                tables.conversations.beforeLastNews(prefix, count), Selection.LIST));
  }

  @Override
  public Map<String, Members> members(Collection<String> conversations) {
    return database.read(
        tables -> {
          Map<String, Members> all = new HashMap<>();
          for (String conversation : conversations) {
            all.put(conversation, tables.members.read(conversation));
          }
          return all;
        });
  }

  @Override
  public Members changeMembers(String conversation, MemberChange change, Routing routing) {
    return database.writeIf(
        tables -> tables.rules(conversation, routing.latest()).after(change),
        (tables, members) -> {
          List<String> joiners = tables.rules(conversation, routing.latest()).joiners(change);
          if (change.history() == History.ALL && !joiners.isEmpty()) {
            JdbcOutboxes.addHistory(
                tables,
                conversation,
                tables.conversations.expired(conversation),
                tables.positions.last(),
                joiners);
          }
          tables.recipients.changeMembers(
              conversation, tables.members.cached(conversation), members, tables.positions.last());
          tables.members.write(conversation, members);
          tables.changes().members = true;
        });
  }

  @Override
  public boolean hasRelay() {
    return database.read(tables -> tables.members.hasRelay());
  }

  @Override
  public void onNews(Consumer<Set<String>> listener) {
    database.afterWrites(changes -> changes.tell(changes.news, listener));
  }
}
