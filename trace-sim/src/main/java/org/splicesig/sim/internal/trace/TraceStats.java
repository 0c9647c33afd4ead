package org.splicesig.sim.internal.trace;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * What the paper publishes of its trace, for any trace. Shares are from 0 to 1.
 *
 * @param reading how its file was understood
 * @param tickMs the step of its clock, or 0 if that is too fine to matter
 * @param peakPerSecond the most messages within any one second; with a longer tick, the mean over
 *     the busiest
 * @param conversationSizes the shares of conversations with one, two and more users
 * @param gaps for a number of seconds, the share of gaps that are at most that long, between one
 *     user's messages in one conversation; all 0 if there are no gaps
 */
public record TraceStats(
    String name,
    String reading,
    double tickMs,
    boolean synthetic,
    int messages,
    int users,
    int conversations,
    long durationMs,
    double meanBytes,
    int peakPerSecond,
    Map<String, Double> conversationSizes,
    double messagesInOneUserConversations,
    double usersInOneConversation,
    Map<String, Double> gaps,
    List<Conversation> busiest) {
  public static final ImmutableList<String> GAP_SECONDS =
      ImmutableList.of("0.2", "0.5", "1", "2", "5", "10", "20");
  public static final ImmutableList<String> SIZES = ImmutableList.of("1", "2", "3+");

  private static final int BUSIEST = 5;

  public record Conversation(String name, int users, int messages) {}

  public static TraceStats of(Trace trace) {
    TraceRows rows = trace.rows();
    Relation members = trace.members();
    int[] messages = new int[members.keys()];
    IntStream.range(0, rows.size()).forEach(row -> messages[rows.conversation(row)]++);
    Map<String, Double> sizes = new LinkedHashMap<>();
    for (int i = 0; i < SIZES.size(); i++) {
      int size = i + 1;
      sizes.put(SIZES.get(i), share(members.keys(), c -> Math.min(members.count(c), 3) == size));
    }
    return new TraceStats(
        trace.name(),
        trace.reading(),
        trace.tickMicros() / 1e3,
        trace.isSynthetic(),
        rows.size(),
        trace.users(),
        members.keys(),
        trace.durationMicros() / 1000,
        trace.meanBytes(),
        (int) Math.ceil(peak(rows) / Math.max(1, trace.tickMicros() / 1e6)),
        sizes,
        share(rows.size(), row -> members.count(rows.conversation(row)) == 1),
        share(trace.users(), user -> trace.memberships().count(user) == 1),
        gaps(rows),
        IntStream.range(0, members.keys())
            .mapToObj(
                c -> new Conversation(trace.conversations().get(c), members.count(c), messages[c]))
            .collect(
                Comparators.least(
                    BUSIEST,
                    Comparator.comparingInt(Conversation::messages)
                        .reversed()
                        .thenComparing(Conversation::name))));
  }

  private static double share(int count, IntPredicate test) {
    return (double) IntStream.range(0, count).filter(test).count() / count;
  }

  private static int peak(TraceRows rows) {
    int peak = 0;
    for (int first = 0, last = 0; last < rows.size(); last++) {
      while (rows.micros(last) - rows.micros(first) >= 1_000_000) {
        first++;
      }
      peak = Math.max(peak, last - first + 1);
    }
    return peak;
  }

  private static Map<String, Double> gaps(TraceRows rows) {
    long[] limits =
        GAP_SECONDS.stream().mapToLong(s -> Math.round(Double.parseDouble(s) * 1e6)).toArray();
    long[] atMost = new long[limits.length];
    Long2LongMap previous = new Long2LongOpenHashMap();
    previous.defaultReturnValue(-1);
    for (int row = 0; row < rows.size(); row++) {
      long now = rows.micros(row);
      long before = previous.put(Relation.pair(rows.conversation(row), rows.user(row)), now);
      for (int i = 0; before >= 0 && i < limits.length; i++) {
        atMost[i] += now - before <= limits[i] ? 1 : 0;
      }
    }
    double gaps = Math.max(1, rows.size() - previous.size());
    Map<String, Double> shares = new LinkedHashMap<>();
    for (int i = 0; i < limits.length; i++) {
      shares.put(GAP_SECONDS.get(i), atMost[i] / gaps);
    }
    return shares;
  }
}
