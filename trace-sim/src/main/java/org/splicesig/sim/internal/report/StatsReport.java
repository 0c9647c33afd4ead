package org.splicesig.sim.internal.report;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.splicesig.sim.SimReport;
import org.splicesig.sim.internal.synthetic.WaveStatistics;
import org.splicesig.sim.internal.trace.TraceStats;

/** Lays out a trace's statistics beside Wave's. */
public final class StatsReport {
  private StatsReport() {}

  public static SimReport of(TraceStats stats) {
    List<List<String>> rows = new ArrayList<>();
    List<String> sizes = List.of("one user", "two users", "more users");
    for (int i = 0; i < sizes.size(); i++) {
      double share = requireNonNull(stats.conversationSizes().get(TraceStats.SIZES.get(i)));
      rows.add(row("conversations with " + sizes.get(i), share, WaveStatistics.SIZES.get(i)));
    }
    rows.add(
        row(
            "messages in one-user conversations",
            stats.messagesInOneUserConversations(),
            WaveStatistics.MESSAGES_IN_ONE_USER_CONVERSATIONS));
    rows.add(
        row(
            "users in one conversation",
            stats.usersInOneConversation(),
            WaveStatistics.USERS_IN_ONE_CONVERSATION));
    for (int i = 0; i < WaveStatistics.GAPS.size(); i++) {
      String seconds = TraceStats.GAP_SECONDS.get(i);
      double share = requireNonNull(stats.gaps().get(seconds));
      rows.add(row("gaps of at most " + seconds + " s", share, WaveStatistics.GAPS.get(i)));
    }
    return new ReportContents(
        "Statistics of " + name(stats),
        List.of(summary(stats)),
        List.of(),
        List.of(
            new ReportTable("Shares", 1, List.of("", "this trace", "Wave"), rows, List.of()),
            busiest(stats)),
        List.of(
            stats.reading(),
            "A gap is between one user's messages in one conversation. Wave's figures are those"
                + " that Crosby and Wallach publish."
                + (stats.tickMs() == 0
                    ? ""
                    : " Gaps are only as exact as the trace's clock, which ticks every %s."
                        .formatted(NumberText.tick(stats.tickMs())))),
        stats);
  }

  private static List<String> row(String label, double share, double wave) {
    return List.of(label, NumberText.percent(share), NumberText.percent(wave));
  }

  static String name(TraceStats stats) {
    return stats.name() + (stats.synthetic() ? " (synthetic)" : "");
  }

  static String summary(TraceStats stats) {
    return "Messages: %s, of %s bytes on average, over %s and at most %s in a second. Users: %s. Conversations: %s."
        .formatted(
            NumberText.count(stats.messages()),
            NumberText.about(stats.meanBytes()),
            NumberText.span(stats.durationMs() / 1e3),
            NumberText.count(stats.peakPerSecond()),
            NumberText.count(stats.users()),
            NumberText.count(stats.conversations()));
  }

  static ReportTable busiest(TraceStats stats) {
    return new ReportTable(
        "Busiest conversations",
        1,
        List.of("", "users", "messages"),
        stats.busiest().stream()
            .map(
                each ->
                    List.of(
                        each.name(),
                        NumberText.count(each.users()),
                        NumberText.count(each.messages())))
            .toList(),
        List.of());
  }
}
