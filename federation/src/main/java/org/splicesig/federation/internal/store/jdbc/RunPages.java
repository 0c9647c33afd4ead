package org.splicesig.federation.internal.store.jdbc;

import com.google.common.primitives.Longs;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.splicesig.federation.internal.store.Conversations;
import org.splicesig.federation.internal.store.Selection;
import org.splicesig.federation.internal.store.StoredRun;
import org.splicesig.federation.model.Cursor;

/** Finds the runs of a page, forwards or backwards, at a cost that does not grow with its depth. */
final class RunPages {
  /**
   * Under a prefix, a stretch of more positions than this is searched conversation by conversation,
   * and not read through.
   */
  private static final long LONG_STRETCH = 16_384;

  private final Sql sql;
  private final PositionCounter positions;
  private final ConversationTable conversations;
  private final Supplier<RunLoader> loaders;

  RunPages(
      Sql sql,
      PositionCounter positions,
      ConversationTable conversations,
      Supplier<RunLoader> loaders) {
    this.loaders = loaders;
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
          found[0] += (int) Math.min(run.count(), run.last() - after);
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
    RunLoader loader = loaders.get();
    long lastRun = endOfRun(through);
    Lookahead.Scan backwards =
        visitor -> scan(selection, start[0], lastRun, "DESC", count + 1, visitor);
    Lookahead.Visitor stepBack =
        run -> {
          long last = Math.min(run.last(), through);
          long held = last - (run.last() - run.count());
          if (held > left[0] || left[1] <= 0) {
            start[0] = left[1] <= 0 ? last : last - left[0];
            return false;
          }
          left[0] -= held;
          if (bytes < Long.MAX_VALUE) {
            left[1] -= weigh(load(loader, run.last() - run.count(), last, 0), loader);
          }
          return true;
        };
    if (bytes < Long.MAX_VALUE) {
      Lookahead.visit(backwards, loader, count, stepBack);
    } else {
      backwards.run(stepBack);
    }
    return start[0];
  }

  /** Each run that is opened has a copy of its root signature. */
  private static long weigh(List<Conversations.Run> runs, RunLoader loader) {
    long bytes = loader.takeBlockBytes() / 4;
    for (Conversations.Run each : runs) {
      StoredRun run = each.stored();
      bytes += run.content().size() + run.rootBytes();
    }
    return bytes;
  }

  /**
   * Returns the end of the run, of whatever conversation, that has a position; or that position.
   */
  private long endOfRun(long position) throws SQLException {
    return Math.max(
        position,
        sql.number(
            "SELECT CASE WHEN position - count < ?1 THEN position END FROM run WHERE position >= ?1"
                + " ORDER BY position LIMIT 1",
            position));
  }

  boolean hasAnyThrough(Selection selection, long through) throws SQLException {
    long expired = expired(selection);
    String any =
        "SELECT 1 FROM run INDEXED BY run_by_conversation WHERE position > ?1 AND position <= ?2 "
            + forms(selection);
    return through > expired
        && sql.number(
                selection.isPrefix()
                    ? "SELECT 1 FROM conversation WHERE name >= ?3 AND name < ?4 AND EXISTS ("
                        + any
                        + "AND conversation = name) LIMIT 1"
                    : any + "AND conversation = ?3 AND length(?4) > 0 LIMIT 1",
                expired,
                endOfRun(through),
                Sql.name(selection.name()),
                Sql.pastAll(selection.name()))
            == 1;
  }

  private static String forms(Selection selection) {
    return selection.hasChanges() ? "" : "AND form < 2 ";
  }

  /** Reads the first {@code limit} messages between two positions, within about so many bytes. */
  Conversations.Runs page(
      Selection selection, long after, long through, int limit, long bytes, boolean isFirst)
      throws SQLException {
    int stream = selection.stream();
    List<Conversations.Run> runs = new ArrayList<>();
    RunLoader loader = loaders.get();
    var budget = new PageBudget(limit, bytes);
    // Under a prefix a reader goes on past what is not its own, so that it reads through it once.
    long[] end = {selection.isPrefix() ? Math.max(after, through) : after};
    if (after < through) {
      long lastRun = endOfRun(through);
      Lookahead.visit(
          visitor -> scan(selection, after, lastRun, "ASC", limit, visitor),
          loader,
          limit,
          found -> {
            long from = Math.max(after, found.last() - found.count());
            long last = Math.min(Math.min(found.last(), through), from + budget.messages());
            List<Conversations.Run> loaded = load(loader, from, last, stream);
            runs.addAll(loaded);
            boolean more = budget.take(last - from, weigh(loaded, loader));
            end[0] = more ? Math.max(end[0], last) : last;
            return more;
          });
    }
    return new Conversations.Runs(
        positions.cursor(after, stream), positions.cursor(end[0], stream), runs, isFirst);
  }

  /**
   * Reads what one run has between two positions: its messages, or those that it is a change to.
   */
  private List<Conversations.Run> load(RunLoader loader, long after, long through, int stream)
      throws SQLException {
    StoredRun own = loader.at(through).orElseThrow();
    long shift =
        own.form() == StoredRun.Form.CHANGE
            ? own.position() - Longs.fromByteArray(own.content().toByteArray())
            : 0;
    long epoch = positions.epoch(through);
    List<Conversations.Run> runs = new ArrayList<>(1);
    for (long next = Math.max(after - shift, shift == 0 ? 0 : positions.expired()) + 1;
        next <= through - shift;
        next++) {
      StoredRun run = shift == 0 ? own : loader.at(next).orElse(null);
      if (run != null) {
        long last = Math.min(run.position(), through - shift);
        long first = run.positionOf(0);
        runs.add(
            new Conversations.Run(
                new Cursor(last + shift, epoch, stream),
                run,
                (int) (next - first),
                (int) (last - first) + 1));
        next = last;
      }
    }
    return runs;
  }

  /**
   * Visits runs that end after one position and not after another, for a visitor who wants at most
   * {@code limit}.
   */
  private void scan(
      Selection selection,
      long after,
      long through,
      String order,
      int limit,
      Lookahead.Visitor visitor)
      throws SQLException {
    // A prefix with much of the traffic has a page's worth close by, however long the backlog.
    long near = after + Math.min(2L * limit, LONG_STRETCH);
    if (selection.isPrefix()
        && order.equals("ASC")
        && Math.min(through, positions.last()) - after > LONG_STRETCH) {
      boolean[] wantsMore = {true};
      query(selection, after, near, order, limit, run -> wantsMore[0] = visitor.wantsMore(run));
      if (wantsMore[0]) {
        query(selection, near, through, order, limit, visitor);
      }
    } else {
      query(selection, after, through, order, limit, visitor);
    }
  }

  private void query(
      Selection selection,
      long after,
      long through,
      String order,
      int limit,
      Lookahead.Visitor visitor)
      throws SQLException {
    String stretch = " position > ?1 AND position <= ?2 " + forms(selection);
    String ordered = " ORDER BY position " + order + " LIMIT ?3";
    String under = " >= ?4 AND %s < ?5";
    String where;
    if (!selection.isPrefix()) {
      where = " WHERE" + stretch + "AND conversation = ?4 AND length(?5) > 0";
    } else if (selection.name().isEmpty()
        || Math.min(through, positions.last()) - after <= LONG_STRETCH) {
      where = " WHERE" + stretch + "AND +conversation" + under.formatted("+conversation");
    } else {
      where =
          " WHERE position IN (SELECT position FROM run INDEXED BY run_by_conversation WHERE"
              + (stretch + "AND conversation IN (SELECT name FROM conversation WHERE name")
              + (under.formatted("name") + ")" + ordered + ")");
    }
    sql.scan(
        row -> visitor.wantsMore(Lookahead.Found.of(row)),
        "SELECT " + Lookahead.Found.COLUMNS + " FROM run" + where + ordered,
        after,
        through,
        limit,
        Sql.name(selection.name()),
        Sql.pastAll(selection.name()));
  }
}
