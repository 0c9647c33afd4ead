package org.splicesig.sim.internal.model;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.splicesig.sim.Playback;
import org.splicesig.sim.internal.trace.Trace;
import org.splicesig.sim.internal.trace.TraceRows;

/**
 * Plays a trace many times over without storing it again. Each copy but the first starts at a
 * random place and wraps around, so all last as long as the trace. Folding cuts the trace into
 * hours and plays them side by side.
 */
final class Copies {
  private static final long HOUR = TimeUnit.HOURS.toMicros(1);
  private static final int MAX_CASTS = 200_000;

  /**
   * A row as one copy plays it.
   *
   * @param cast numbers the copy and the hour, each of which has users and conversations of its own
   */
  record PlayedRow(long micros, int copy, int cast, int user, int conversation, int bytes) {}

  /** Says whether a copy's row is of interest. */
  interface Filter {
    boolean keeps(int copy, int user, int conversation);
  }

  /** A range of rows, moved in time. */
  private record ShiftedRows(int from, int to, long shift, int copy, int cast) {}

  private final TraceRows rows;
  private final long span;
  private final List<ShiftedRows> lanes = new ArrayList<>();

  Copies(Trace trace, Playback load, SplittableRandom random) {
    rows = trace.rows();
    long whole = trace.durationMicros() + 1000;
    span = load.fold() ? Math.min(HOUR, whole) : whole;
    int cast = 0;
    for (int copy = 0; copy < load.copies(); copy++) {
      long offset = copy == 0 ? 0 : random.nextLong(span);
      for (int from = 0; from < rows.size(); cast++) {
        checkArgument(
            cast < MAX_CASTS, "the copies times the folded hours are more than %s", MAX_CASTS);
        long start = rows.micros(from) / span * span;
        int cut = rows.firstAt(start + offset);
        int to = rows.firstAt(start + span);
        lanes.add(new ShiftedRows(cut, to, -start - offset, copy, cast));
        lanes.add(new ShiftedRows(from, cut, span - start - offset, copy, cast));
        from = to;
      }
    }
  }

  long spanMicros() {
    return span;
  }

  /** Returns the rows before {@code untilMicros} that the filter keeps, in order of time. */
  Iterator<PlayedRow> rows(long untilMicros, Filter filter) {
    PriorityQueue<RowCursor> cursors =
        new PriorityQueue<>((a, b) -> Long.compare(a.micros, b.micros));
    for (ShiftedRows lane : lanes) {
      RowCursor cursor = new RowCursor(lane, untilMicros, filter);
      if (cursor.advance()) {
        cursors.add(cursor);
      }
    }
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return !cursors.isEmpty();
      }

      @Override
      public PlayedRow next() {
        RowCursor first = cursors.remove();
        PlayedRow row = first.row();
        if (first.advance()) {
          cursors.add(first);
        }
        return row;
      }
    };
  }

  private final class RowCursor {
    private final ShiftedRows lane;
    private final long until;
    private final Filter filter;
    private int at;
    private long micros;

    RowCursor(ShiftedRows lane, long until, Filter filter) {
      this.lane = lane;
      this.until = until;
      this.filter = filter;
      at = lane.from() - 1;
    }

    boolean advance() {
      while (++at < lane.to()) {
        micros = rows.micros(at) + lane.shift();
        if (micros >= until) {
          return false;
        }
        if (filter.keeps(lane.copy(), rows.user(at), rows.conversation(at))) {
          return true;
        }
      }
      return false;
    }

    PlayedRow row() {
      return new PlayedRow(
          micros, lane.copy(), lane.cast(), rows.user(at), rows.conversation(at), rows.bytes(at));
    }
  }
}
