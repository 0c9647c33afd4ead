package org.splicesig.federation.internal.store.jdbc;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.splicesig.federation.internal.store.Block;
import org.splicesig.federation.internal.store.Routing;
import org.splicesig.federation.internal.store.StoredRun;

/**
 * Works through the blocks that have a new seal or new messages, a few in each transaction. It
 * drops the signatures that those seals have made needless, and has readers told of messages that
 * are valid again.
 */
final class RunCompactor {
  /** Sends wait while so many runs are looked into, or so many lose their signatures. */
  private static final int STEP_RUNS = 512;

  private static final int STEP_STRIPPED = 64;
  private static final int STEP_BYTES = 4 << 20;

  /** A run that is to lose its signature. */
  private record Bulky(long last, long root, long size) {}

  private final Tables tables;
  private final Routing routing;
  private final RunReview review;
  private final RunLoader loader;
  private final PageBudget budget = new PageBudget(STEP_RUNS, STEP_BYTES);
  private int stripped;

  RunCompactor(Tables tables, Routing routing) {
    this.tables = tables;
    this.routing = routing;
    review = new RunReview(tables, routing);
    loader = new RunLoader(tables);
  }

  void step() throws SQLException {
    record Due(long id, long sequence, long number) {}
    for (Due due :
        tables.sql.list(
            row -> new Due(row.getLong(1), row.getLong(2), row.getLong(3)),
            "SELECT id, sequence, number FROM due JOIN block ON block.id = due.block WHERE job = 1 LIMIT 16")) {
      SequenceTable.Row sequence = tables.sequences.get(due.sequence).orElseThrow();
      if (!compact(sequence, tables.blocks.get(sequence, due.number).orElseThrow())) {
        return;
      }
      tables.blocks.finish(BlockTable.Job.COMPACT, due.id);
      if (!budget.hasRoom()) {
        return;
      }
    }
  }

  /** Returns false if some of the block is left for the next step. */
  private boolean compact(SequenceTable.Row sequence, Block block) throws SQLException {
    // A dishonest seal can hold a leaf twice, and a run must give up its root only once.
    List<Long> positions =
        block.leaves().stream().map(Block.Leaf::position).filter(it -> it > 0).distinct().toList();
    long told = 0;
    for (long position : voided(positions)) {
      StoredRun run = position > told ? loader.at(position).orElse(null) : null;
      if (run != null && run.hasMessages() && run.conversation().equals(sequence.conversation())) {
        review.tellReaders(run, partsOf(run));
        told = run.position();
      }
    }
    for (Bulky bulky : bulky(positions)) {
      if (stripped == STEP_STRIPPED) {
        return false;
      }
      StoredRun run = loader.at(bulky.last).orElseThrow();
      if (run.conversation().equals(sequence.conversation())
          && partsOf(run).stream().allMatch(StoredRun.Part::isSealed)) {
        tables.runs.strip(run, bulky.root, bulky.size);
        stripped++;
      }
    }
    return true;
  }

  private List<StoredRun.Part> partsOf(StoredRun run) {
    budget.take(1, run.content().size());
    return run.parts(0, run.count(), routing, /* withRoots= */ false);
  }

  private SortedSet<Long> voided(List<Long> positions) throws SQLException {
    SortedSet<Long> found = new TreeSet<>();
    if (tables.sql.number("SELECT 1 FROM voided LIMIT 1") == 1) {
      tables.sql.scanIn(
          row -> found.add(row.getLong(1)),
          "SELECT position FROM voided WHERE position IN (%s)",
          positions);
    }
    return found;
  }

  /** A run that goes on past these positions is left for the block in which it ends. */
  private List<Bulky> bulky(List<Long> positions) throws SQLException {
    List<Bulky> found = new ArrayList<>();
    tables.sql.scanIn(
        row -> found.add(new Bulky(row.getLong(1), row.getLong(2), row.getLong(3))),
        "SELECT position, root, size FROM run INDEXED BY run_bulky WHERE bulky = 1 AND position IN (%s)",
        positions);
    return found;
  }
}
