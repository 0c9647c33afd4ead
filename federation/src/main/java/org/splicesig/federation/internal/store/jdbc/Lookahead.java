package org.splicesig.federation.internal.store.jdbc;

import com.google.common.collect.Lists;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * Stands between a scan of runs and its visitor, and has their loader read many with one statement.
 */
final class Lookahead {
  private static final int BYTES = 1 << 20;

  /** A run, without its messages. */
  record Found(long last, int count, long bytes) {
    /** What a scan selects for {@link #of}. */
    static final String COLUMNS = "position, count, size";

    static Found of(ResultSet row) throws SQLException {
      return new Found(row.getLong(1), row.getInt(2), row.getLong(3));
    }
  }

  interface Visitor {
    boolean wantsMore(Found run) throws SQLException;
  }

  interface Scan {
    void run(Visitor visitor) throws SQLException;
  }

  private final RunLoader loader;
  private final Visitor visitor;
  private final List<Found> found = new ArrayList<>();
  private long messagesLeft;
  private long bytes;

  private Lookahead(RunLoader loader, long messages, Visitor visitor) {
    this.loader = loader;
    this.visitor = visitor;
    messagesLeft = messages;
  }

  /** Runs a scan for a visitor that will load each run, and that wants about so many messages. */
  static void visit(Scan scan, RunLoader loader, long messages, Visitor visitor)
      throws SQLException {
    var ahead = new Lookahead(loader, messages, visitor);
    scan.run(ahead::add);
    ahead.flush();
  }

  private boolean add(Found run) throws SQLException {
    found.add(run);
    messagesLeft -= run.count;
    bytes += run.bytes;
    return (found.size() < Sql.KEYS && bytes < BYTES && messagesLeft > 0) || flush();
  }

  private boolean flush() throws SQLException {
    loader.readAhead(Lists.transform(found, Found::last));
    boolean more = true;
    for (int i = 0; more && i < found.size(); i++) {
      more = visitor.wantsMore(found.get(i));
    }
    found.clear();
    bytes = 0;
    return more;
  }
}
