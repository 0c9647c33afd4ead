package org.splicesig.federation.internal.store.jdbc;

import com.google.protobuf.ByteString;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.splicesig.federation.internal.store.Conversations;
import org.splicesig.federation.internal.store.Piece;
import org.splicesig.federation.internal.store.Selection;
import org.splicesig.federation.model.Cursor;

/** Finds the runs of a page, forwards or backwards, at a cost that does not grow with its depth. */
final class RunPages {
  /**
   * Under a prefix, a stretch of more positions than this is searched conversation by conversation,
   * and not read through.
   */
  private static final long LONG_STRETCH = 16_384;

  private static final String COLUMNS = "position, count, length(piece), root";

  /** A run, without its messages. */
  private record Found(long last, int count, long bytes, long root) {}

  private final Sql sql;
  private final PositionCounter positions;
  private final ConversationTable conversations;

  RunPages(Sql sql, PositionCounter positions, ConversationTable conversations) {
    this.sql = sql;
    this.positions = positions;
    this.conversations = conversations;
  }

  /** Returns the position up to which retention has taken a selection's messages. */
  long expired(Selection selection) throws SQLException {
    return selection.isPrefix() ? positions.expired() : conversations.expired(selection.name());
  }

  /** Counts the messages after a position, and stops once there are {@code enough}. */
  int count(Selection selection, long after, int enough) throws SQLException {
    int[] found = {0};
    scan(
        selection,
        after,
        Long.MAX_VALUE,
        "ASC",
        enough,
        run -> {
          found[0] += (int) Math.min(run.count, run.last - after);
          return found[0] < enough;
        });
    return found[0];
  }

  /** Returns the position that the newest {@code count} messages follow, or all that are kept. */
  long beforeLast(Selection selection, int count) throws SQLException {
    return startOf(selection, positions.last(), count, Long.MAX_VALUE);
  }

  /**
   * Returns the position that the last {@code count} up to a position follow, or fewer if large.
   */
  long startOf(Selection selection, long through, int count, long bytes) throws SQLException {
    long[] start = {expired(selection)};
    long[] left = {count, bytes};
    long[] root = {0};
    scan(
        selection,
        start[0],
        endOfRun(through),
        "DESC",
        count + 1,
        run -> {
          long last = Math.min(run.last, through);
          long held = last - (run.last - run.count);
          if (held > left[0] || left[1] <= 0) {
            start[0] = left[1] <= 0 ? last : last - left[0];
            return false;
          }
          left[0] -= held;
          left[1] -= run.bytes + (run.root == root[0] ? 0 : rootBytes(run.root));
          root[0] = run.root;
          return true;
        });
    return start[0];
  }

  private long rootBytes(long root) throws SQLException {
    return sql.number("SELECT length(signature) FROM root WHERE id = ?", root);
  }

  /**
   * Returns the end of the run, of whatever conversation, that has a position; or that position.
   */
  private long endOfRun(long position) throws SQLException {
    return Math.max(
        position,
        sql.number(
            "SELECT iif(position - count < ?1, position, 0) FROM run WHERE position >= ?1"
                + " ORDER BY position LIMIT 1",
            position));
  }

  boolean hasAnyThrough(Selection selection, long through) throws SQLException {
    boolean[] found = {false};
    long expired = expired(selection);
    if (through > expired) {
      scan(
          selection,
          expired,
          endOfRun(through),
          "DESC",
          1,
          run -> {
            found[0] = true;
            return false;
          });
    }
    return found[0];
  }

  /** Reads the first {@code limit} messages between two positions, within about so many bytes. */
  Conversations.Runs page(
      Selection selection, long after, long through, int limit, long bytes, boolean isFirst)
      throws SQLException {
    int stream = selection.stream();
    List<Conversations.Run> runs = new ArrayList<>();
    RootSignatureTable.Reader roots = new RootSignatureTable(sql).reader();
    var budget = new PageBudget(limit, bytes);
    // Under a prefix a reader goes on past what is not its own, so that it reads through it once.
    long[] end = {selection.isPrefix() ? Math.max(after, through) : after};
    if (after < through) {
      scan(
          selection,
          after,
          endOfRun(through),
          "ASC",
          limit,
          found -> {
            long from = Math.max(after, found.last - found.count);
            long last = Math.min(Math.min(found.last, through), from + budget.messages());
            boolean hasNewRoot = roots.isNew(found.root);
            ByteString root = roots.get(found.root);
            runs.add(load(found, root, stream));
            boolean more = budget.take(last - from, found.bytes + (hasNewRoot ? root.size() : 0));
            end[0] = more ? Math.max(end[0], last) : last;
            return more;
          });
    }
    return new Conversations.Runs(
        positions.cursor(after, stream), positions.cursor(end[0], stream), runs, isFirst);
  }

  private Conversations.Run load(Found found, ByteString root, int stream) throws SQLException {
    Cursor last = positions.cursor(found.last, stream);
    return sql.find(
            row ->
                new Conversations.Run(
                    last,
                    Instant.ofEpochMilli(row.getLong(1)),
                    new Piece(Sql.blob(row, 2).toStringUtf8(), found.count, Sql.blob(row, 3)),
                    root),
            "SELECT at - waited, conversation, piece FROM run WHERE position = ?",
            found.last)
        .orElseThrow();
  }

  private interface Visitor {
    boolean wantsMore(Found run) throws SQLException;
  }

  /** Visits up to {@code limit} runs that end after one position and not after another. */
  private void scan(
      Selection selection, long after, long through, String order, int limit, Visitor visitor)
      throws SQLException {
    String stretch = " position > ?1 AND position <= ?2 ";
    String ordered = " ORDER BY position " + order + " LIMIT ?3";
    String under = " >= ?4 AND %s < ?5";
    String where;
    if (!selection.isPrefix()) {
      where = " WHERE" + stretch + "AND conversation = ?4 AND ?5 NOT NULL";
    } else if (selection.name().isEmpty()
        || Math.min(through, positions.last()) - after <= LONG_STRETCH) {
      where = " NOT INDEXED WHERE" + stretch + "AND conversation" + under.formatted("conversation");
    } else {
      where =
          " WHERE position IN (SELECT position FROM run INDEXED BY run_by_conversation WHERE"
              + (stretch + "AND conversation IN (SELECT name FROM conversation WHERE name")
              + (under.formatted("name") + ")" + ordered + ")");
    }
    sql.scan(
        row ->
            visitor.wantsMore(
                new Found(row.getLong(1), row.getInt(2), row.getLong(3), row.getLong(4))),
        "SELECT " + COLUMNS + " FROM run" + where + ordered,
        after,
        through,
        limit,
        Sql.name(selection.name()),
        Sql.pastAll(selection.name()));
  }
}
