package org.splicesig.federation.internal.store.jdbc;

import com.google.protobuf.ByteString;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import org.splicesig.federation.internal.store.Histories;
import org.splicesig.federation.internal.store.Outboxes;
import org.splicesig.federation.internal.store.StoredRun;
import org.splicesig.federation.internal.wire.BatchId;
import org.splicesig.federation.internal.wire.Bundles;
import org.splicesig.federation.internal.wire.HistoryFrames;
import org.splicesig.federation.internal.wire.Note;
import org.splicesig.federation.internal.wire.OutboxPlace;

/** Reads one page of a peer's outbox, from the runs and blocks that its dispatches stand for. */
final class OutboxReader {
  private static final int PAGE_BYTES = 1 << 20;

  /** So that a page's notes fit one frame. */
  private static final int NOTE_WEIGHT = 2 * Bundles.MAX_MESSAGES / HistoryFrames.MAX_NOTES;

  private static final String RUNS =
      "SELECT " + Lookahead.Found.COLUMNS + " FROM run WHERE position > ?1 AND form < 2 AND ";

  private final Tables tables;
  private final String peer;
  private final PageBudget budget;
  private final RunLoader loader;
  private final List<Outboxes.Queued> queued = new ArrayList<>();
  private ByteString lastRoot = ByteString.EMPTY;
  private OutboxPlace place;
  private boolean full;

  OutboxReader(Tables tables, String peer, OutboxPlace after, boolean singly) {
    this.tables = tables;
    this.peer = peer;
    place = after;
    budget = new PageBudget(singly ? 1 : Bundles.MAX_MESSAGES, PAGE_BYTES);
    loader = new RunLoader(tables);
  }

  Outboxes.Page read() throws SQLException {
    OutletTable.Outlet outlet = tables.outlets.get(peer);
    if (place.through() < outlet.head()) {
      long from = Math.max(place.through(), outlet.quiet());
      long through = tables.dispatches.stepOn(from, outlet.head());
      tables.dispatches.scan(
          peer,
          OutboxPlace.after(from),
          through,
          dispatch -> {
            read(dispatch, tables.positions.epoch(dispatch.position()) ^ outlet.salt());
            return !full;
          });
      place = full ? place : OutboxPlace.after(through);
    }
    return new Outboxes.Page(queued, place);
  }

  private void read(DispatchTable.Dispatch dispatch, long tag) throws SQLException {
    long position = dispatch.position();
    long within = place.position() == position ? place.within() : 0;
    LongFunction<BatchId> inside = last -> new BatchId(new OutboxPlace(position - 1, last), tag);
    LongFunction<BatchId> at = last -> new BatchId(OutboxPlace.after(last), tag);
    DispatchTable.Stretch history = dispatch.history();
    DispatchTable.Blocks seals = dispatch.seals();
    if (history != null) {
      long after = Math.max(history.after(), within);
      scanRuns(
          run -> addRun(run.last(), /* isSent= */ false, after, history.through(), inside),
          RUNS + "conversation = ?2 ORDER BY position",
          after,
          history.conversation());
    } else if (seals != null) {
      addSeals(seals, within, inside);
    } else if (dispatch.hasBundle()) {
      addStored(dispatch, at.apply(position));
    } else {
      // One that has been joined has other runs between its own.
      long after = Math.max(place.through(), dispatch.start());
      scanRuns(
          run -> addRun(run.last(), dispatch.isSent(), after, position, at),
          RUNS + "position <= ?2 AND (?3 = 0 OR audience = ?3) ORDER BY position",
          after,
          position,
          dispatch.isSent() ? dispatch.audience() : 0);
    }
  }

  private void scanRuns(Lookahead.Visitor visitor, String query, Object... arguments)
      throws SQLException {
    Lookahead.visit(
        ahead -> tables.sql.scan(row -> ahead.wantsMore(Lookahead.Found.of(row)), query, arguments),
        loader,
        budget.messages(),
        visitor);
  }

  /** Adds what a run has between two positions, and returns whether to read another. */
  private boolean addRun(
      long position, boolean isSent, long after, long through, LongFunction<BatchId> ids)
      throws SQLException {
    StoredRun run = loader.at(position).orElseThrow();
    long start = position - run.count();
    long last = Math.min(position, through);
    if (last <= Math.max(start, after)) {
      return false;
    }
    var slice = new Histories.Slice(run, (int) Math.max(0, after - start), (int) (last - start));
    // Blocks take memory, and no room in a frame.
    long bytes =
        run.content().size() + rootBytes(run.rootSignature()) + loader.takeBlockBytes() / 8;
    add(new Outboxes.Messages(ids.apply(last), slice, isSent), slice.to() - slice.from(), bytes);
    return !full;
  }

  /** Each block has its newest seal by now, which holds all that the one which was queued did. */
  private void addSeals(DispatchTable.Blocks seals, long done, LongFunction<BatchId> ids)
      throws SQLException {
    SequenceTable.Row sequence = tables.sequences.get(seals.sequence()).orElse(null);
    for (long number = Math.max(seals.first(), done);
        sequence != null && number <= seals.last() && !full;
        number++) {
      Optional<BlockTable.Sealed> block = tables.blocks.seal(sequence, number);
      if (block.isPresent()) {
        addNote(ids.apply(number + 1), block.get().seal());
      }
    }
  }

  private void addStored(DispatchTable.Dispatch dispatch, BatchId end) throws SQLException {
    ByteString stored = tables.dispatches.bundle(dispatch);
    if (dispatch.count() == 0) {
      addNote(end, NoteTable.decode(stored));
    } else if (!stored.isEmpty()) { // It is empty once all of it is erased.
      add(
          new Outboxes.Copy(end, stored, dispatch.ownKey() != null),
          dispatch.count(),
          stored.size());
    }
  }

  private void addNote(BatchId end, Note note) {
    long bytes = note.bytes() - note.rootSignature().size() + rootBytes(note.rootSignature());
    add(new Outboxes.Notice(end, note), NOTE_WEIGHT, bytes);
  }

  /** Neighbours under one root share it in a frame. */
  private long rootBytes(ByteString root) {
    boolean isNew = !root.equals(lastRoot);
    lastRoot = root;
    return isNew ? root.size() : root.size() / 16;
  }

  private void add(Outboxes.Queued next, int messages, long bytes) {
    queued.add(next);
    place = next.end().end();
    full = !budget.take(messages, bytes);
  }
}
