package org.splicesig.sim.internal.trace;

import java.util.function.ToLongFunction;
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

  public TraceBuilder() throws IOException {
    rows = new Rows.Appender();
  }

  public void add(long micros, String user, String conversation, int bytes) throws IOException {
    checkArgument(rows.size() < Rows.MAX, "more than %s rows", Rows.MAX);
    rows.add(micros, users.see(user), conversations.see(conversation), bytes);
  }

  /** Returns the rows in the order that they were added. */
  Rows added() throws IOException {
    return rows.finish();
  }

  /** Returns a trace whose times are exact. */
  public Trace build(String name) throws IOException {
    return build(name, "", added(), sorted -> 0);
  }

  Trace build(String name, String reading, Rows added, ToLongFunction<Rows> tickMicros) {
    int[] userNumbers = users.renumbering(added, added::user);
    int[] conversationNumbers = conversations.renumbering(added, added::conversation);
    added.renumber(userNumbers, conversationNumbers);
    Rows sorted = added.sorted();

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
