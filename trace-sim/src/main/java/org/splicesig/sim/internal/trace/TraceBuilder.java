package org.splicesig.sim.internal.trace;

import static com.google.common.base.Preconditions.checkArgument;

import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.io.Closeable;
import java.io.IOException;

/** Takes rows in any order. A row past a limit throws {@link IllegalArgumentException}. */
public final class TraceBuilder implements Closeable {
  private final Rows.Appender rows;
  private final Names users = new Names("users");
  private final Names conversations = new Names("conversations");
  private long start = Long.MAX_VALUE;
  private long end = Long.MIN_VALUE;

  public TraceBuilder() throws IOException {
    rows = new Rows.Appender();
  }

  public void add(long micros, String user, String conversation, int bytes) throws IOException {
    checkArgument(rows.size() < Rows.MAX, "more than %s rows", Rows.MAX);
    rows.add(micros, users.see(user, micros), conversations.see(conversation, micros), bytes);
    start = Math.min(start, micros);
    end = Math.max(end, micros);
  }

  boolean isEmpty() {
    return rows.size() == 0;
  }

  long startMicros() {
    return start;
  }

  long endMicros() {
    return end;
  }

  public Trace build(String name) throws IOException {
    int[] userNumbers = users.renumbering();
    int[] conversationNumbers = conversations.renumbering();
    Rows sorted = rows.finish();
    sorted.normalize(start, userNumbers, conversationNumbers);
    LongSet pairs = new LongOpenHashSet();
    for (int row = 0; row < sorted.size(); row++) {
      pairs.add(Relation.pair(sorted.conversation(row), sorted.user(row)));
    }
    return new Trace(
        name,
        sorted,
        conversations.inOrder(conversationNumbers),
        new Relation(conversationNumbers.length, pairs.toLongArray()),
        new Relation(
            userNumbers.length,
            pairs.longStream().map(pair -> Long.rotateLeft(pair, 32)).toArray()));
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }
}
