package org.splicesig.federation.internal.store.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import com.google.common.hash.Hashing;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.splicesig.MessageId;
import org.splicesig.federation.internal.store.Routing;
import org.splicesig.federation.internal.store.StoredRun;

/**
 * Brings runs into line with the seals and keys, a few in each transaction: it lists the leaves of
 * a store from before seals, and tells readers of messages that have been revoked or are valid
 * again.
 */
final class RunReview {
  private static final int STEP_RUNS = 512;
  private static final int STEP_BYTES = 4 << 20;

  private final Tables tables;
  private final Sql sql;
  private final Routing routing;
  private final RunLoader loader;

  private final PageBudget budget = new PageBudget(STEP_RUNS, STEP_BYTES);

  RunReview(Tables tables, Routing routing) {
    this.tables = tables;
    this.routing = routing;
    sql = tables.sql;
    loader = new RunLoader(tables);
  }

  private long voidKeys() {
    return routing.voidKeys().entries().stream()
        .mapToLong(
            key -> Hashing.farmHashFingerprint64().hashString(key.toString(), UTF_8).asLong())
        .sum();
  }

  boolean isPrepared() throws SQLException {
    return sql.number(
            "SELECT listed >= unlisted AND reviewed IS NULL AND void_keys = ? FROM counter",
            voidKeys())
        == 1;
  }

  /**
   * To be called before runs are added. If the last review went by other keys than this transaction
   * does, as when another process has heard of a revocation first, it is to go on over those runs.
   */
  void coverNext() throws SQLException {
    sql.queue(
        "UPDATE counter SET reviewed = ? WHERE reviewed IS NULL AND void_keys <> ?",
        tables.positions.last(),
        voidKeys());
  }

  /** Notes runs that are revoked from the start, so that readers are told when they are valid. */
  static void addVoid(Tables tables, RunTable.Added runs) throws SQLException {
    for (int back = 0; back < runs.count(); back++) {
      tables.sql.queue("INSERT INTO voided VALUES (?)", runs.last() - back);
    }
  }

  void prepare() throws SQLException {
    if (sql.number("SELECT listed < unlisted FROM counter") == 1) {
      listLeaves();
    } else {
      sql.update(
          "UPDATE counter SET reviewed = 0, void_keys = ?1 WHERE void_keys <> ?1", voidKeys());
      review();
    }
  }

  /** Returns the ends of the next runs after a position; with origins, only of theirs. */
  private List<Long> next(long after, long through, @Nullable Set<String> origins, long[] reached)
      throws SQLException {
    List<Long> found = new ArrayList<>();
    var rows = new PageBudget(64 * STEP_RUNS, Long.MAX_VALUE);
    reached[0] = through;
    sql.scan(
        row -> {
          boolean wanted = origins == null || origins.contains(row.getString(2));
          boolean more = rows.take(1, 0) && (!wanted || budget.take(1, row.getLong(3)));
          if (wanted) {
            found.add(row.getLong(1));
          }
          reached[0] = more ? through : row.getLong(1);
          return more;
        },
        """
        SELECT position, origin, length(piece) FROM run CROSS JOIN author ON author.id = run.author
        WHERE position > ? AND position <= ? AND form < 2 ORDER BY position
        """,
        after,
        through);
    return found;
  }

  private void listLeaves() throws SQLException {
    long[] reached = {0};
    for (long position :
        next(
            sql.number("SELECT listed FROM counter"),
            sql.number("SELECT unlisted FROM counter"),
            null,
            reached)) {
      StoredRun run = loader.at(position).orElseThrow();
      StoredRun.Part all = run.parts(0, run.count(), routing, /* withRoots= */ false).get(0);
      List<MessageId> ids = all.indexes().mapToObj(all.cutter().inspection()::id).toList();
      for (int i = 0; i < ids.size(); i++) {
        tables.identities.locate(IdentityTable.Identity.of(ids.get(i)), run.positionOf(i));
      }
      // Such a store does not say which messages with this origin it sent. Under a revoked key they
      // may
      // be a thief's, which a new seal would make valid.
      boolean isOwn = run.origin().equals(routing.origin());
      if (!isOwn || !routing.isVoid(run.origin(), all.key())) {
        tables.leaves.addLoose(
            List.of(new LeafTable.Loose(run.conversation(), ids, position)), isOwn ? 0L : null, 0);
      }
    }
    sql.update("UPDATE counter SET listed = ?", reached[0]);
  }

  private void review() throws SQLException {
    long[] reached = {0};
    for (long position :
        next(
            sql.number("SELECT reviewed FROM counter"),
            Long.MAX_VALUE,
            routing.voidKeys().keySet(),
            reached)) {
      StoredRun run = loader.at(position).orElseThrow();
      tellReaders(run, run.parts(0, run.count(), routing, /* withRoots= */ false));
    }
    sql.update("UPDATE counter SET reviewed = ?", reached[0] == Long.MAX_VALUE ? null : reached[0]);
  }

  /** Gives a new cursor to each message that readers were last told something else of. */
  void tellReaders(StoredRun run, List<StoredRun.Part> parts) throws SQLException {
    Set<Long> told = voided(run);
    RangeSet<Long> changed = TreeRangeSet.create();
    for (StoredRun.Part part : parts) {
      boolean isVoid = routing.isVoid(run.origin(), part.key());
      for (long position = run.positionOf(part.from());
          position < run.positionOf(part.to());
          position++) {
        if (isVoid != told.contains(position)) {
          sql.update(
              isVoid ? "INSERT INTO voided VALUES (?)" : "DELETE FROM voided WHERE position = ?",
              position);
          changed.add(Range.openClosed(position - 1, position));
        }
      }
    }
    for (Range<Long> range : changed.asRanges()) {
      tables.runs.addChange(
          run, range.upperEndpoint(), (int) (range.upperEndpoint() - range.lowerEndpoint()));
    }
  }

  private Set<Long> voided(StoredRun run) throws SQLException {
    return Set.copyOf(
        sql.list(
            row -> row.getLong(1),
            "SELECT position FROM voided WHERE position BETWEEN ? AND ?",
            run.positionOf(0),
            run.position()));
  }
}
