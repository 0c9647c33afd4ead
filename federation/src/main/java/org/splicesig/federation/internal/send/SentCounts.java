package org.splicesig.federation.internal.send;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.List;
import org.splicesig.Outgoing;

/**
 * How many messages each conversation has been sent lately. It only guides the sealer, so it may
 * forget. Safe for any thread.
 */
public final class SentCounts {
  /** With so many it starts afresh, and a busy conversation is soon counted again. */
  private static final int MAX_CONVERSATIONS = 32_768;

  @GuardedBy("this")
  private final Multiset<String> counts = HashMultiset.create();

  @GuardedBy("this")
  private long sinceTaken;

  synchronized void add(List<Outgoing> messages) {
    for (Outgoing each : messages) {
      if (counts.elementSet().size() == MAX_CONVERSATIONS) {
        counts.clear();
      }
      counts.add(each.message().context());
    }
    sinceTaken += messages.size();
  }

  /**
   * Returns the conversations that have at least {@code each} messages, and forgets them. It
   * returns none until there have been {@code inAll} messages since it last did.
   */
  public synchronized List<String> takeBusiest(int inAll, int each) {
    if (sinceTaken < inAll) {
      return List.of();
    }
    sinceTaken = 0;
    Multiset<String> all = counts;
    List<String> busy = all.elementSet().stream().filter(name -> all.count(name) >= each).toList();
    busy.forEach(name -> all.setCount(name, 0));
    return busy;
  }

  public synchronized void clear() {
    counts.clear();
    sinceTaken = 0;
  }
}
