package org.splicesig.sim.internal.report;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.splicesig.sim.Report;
import org.splicesig.sim.internal.synthetic.Wave;
import org.splicesig.sim.internal.trace.TraceStats;

/** Lays out a trace's statistics beside Wave's. */
public final class StatsReport {
  private StatsReport() {}

  public static Report of(TraceStats stats) {
    List<List<String>> rows = new ArrayList<>();
    List<String> sizes = List.of("one user", "two users", "more users");
    for (int i = 0; i < sizes.size(); i++) {
      double share = requireNonNull(stats.conversationSizes().get(TraceStats.SIZES.get(i)));
      rows.add(row("conversations with " + sizes.get(i), share, Wave.SIZES.get(i)));
    }
    rows.add(
        row(
            "messages in one-user conversations",
            stats.messagesInOneUserConversations(),
            Wave.MESSAGES_IN_ONE_USER_CONVERSATIONS));
    rows.add(
        row(
            "users in one conversation",
            stats.usersInOneConversation(),
            Wave.USERS_IN_ONE_CONVERSATION));
    for (int i = 0; i < Wave.GAPS.size(); i++) {
      String seconds = TraceStats.GAP_SECONDS.get(i);
      double share = requireNonNull(stats.gaps().get(seconds));
      rows.add(row("gaps of at most " + seconds + " s", share, Wave.GAPS.get(i)));
    }
    return new Page(
        "Statistics of " + name(stats),
        List.of(summary(stats)),
        List.of(),
        List.of(
            new Table("Shares", 1, List.of("", "this trace", "Wave"), rows, List.of()),
            busiest(stats)),
        List.of(
            stats.reading(),
            "A gap is between one user's messages in one conversation. Wave's figures are those"
                + " that Crosby and Wallach publish."
                + (stats.tickMs() == 0
                    ? ""
                    : " Gaps are only as exact as the trace's clock, which ticks every %s."
                        .formatted(Figures.tick(stats.tickMs())))),
        stats);
  }

  private static List<String> row(String label, double share, double wave) {
    return List.of(label, Figures.percent(share), Figures.percent(wave));
  }

  static String name(TraceStats stats) {
    return stats.name() + (stats.synthetic() ? " (synthetic)" : "");
  }

  static String summary(TraceStats stats) {
    return "Messages: %s, of %s bytes on average, over %s and at most %s in a second. Users: %s. Conversations: %s."
        .formatted(
            Figures.count(stats.messages()),
            Figures.about(stats.meanBytes()),
            Figures.span(stats.durationMs() / 1e3),
            Figures.count(stats.peakPerSecond()),
            Figures.count(stats.users()),
            Figures.count(stats.conversations()));
  }

  static Table busiest(TraceStats stats) {
    return new Table(
        "Busiest conversations",
        1,
        List.of("", "users", "messages"),
        stats.busiest().stream()
            .map(
                each ->
                    List.of(
                        each.name(), Figures.count(each.users()), Figures.count(each.messages())))
            .toList(),
        List.of());
  }
}
