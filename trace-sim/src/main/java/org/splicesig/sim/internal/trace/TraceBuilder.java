package org.splicesig.sim.internal.trace;

import static com.google.common.base.Preconditions.checkArgument;

import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.io.Closeable;
import java.io.IOException;
import java.util.function.ToLongFunction;

/** Takes rows in any order. A row past a limit throws {@link IllegalArgumentException}. */
public final class TraceBuilder implements Closeable {
  private final TraceRows.Appender rows;
  private final NameNumbers users = new NameNumbers("users");
  private final NameNumbers conversations = new NameNumbers("conversations");

  public TraceBuilder() throws IOException {
    rows = new TraceRows.Appender();
  }

  public void add(long micros, String user, String conversation, int bytes) throws IOException {
    checkArgument(rows.size() < TraceRows.MAX, "more than %s rows", TraceRows.MAX);
    rows.add(micros, users.see(user), conversations.see(conversation), bytes);
  }

  /** Returns the rows in the order that they were added. */
  TraceRows added() throws IOException {
    return rows.finish();
  }

  /** Returns a trace whose times are exact. */
  public Trace build(String name) throws IOException {
    return build(name, "", added(), sorted -> 0);
  }

  Trace build(String name, String reading, TraceRows added, ToLongFunction<TraceRows> tickMicros) {
    int[] userNumbers = users.renumbering(added, added::user);
    int[] conversationNumbers = conversations.renumbering(added, added::conversation);
    added.renumber(userNumbers, conversationNumbers);
    TraceRows sorted = added.sorted();

    LongSet pairs = new LongOpenHashSet();
    for (int row = 0; row < sorted.size(); row++) {
      pairs.add(Relation.pair(sorted.conversation(row), sorted.user(row)));
    }
    return new Trace(
        name,
        reading,
        tickMicros.applyAsLong(sorted),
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
