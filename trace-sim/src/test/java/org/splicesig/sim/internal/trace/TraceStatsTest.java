package org.splicesig.sim.internal.trace;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.splicesig.sim.Fixtures;

class TraceStatsTest {
  @Test
  void countsGapsWithinOneUserAndConversation() throws IOException {
    TraceStats stats =
        TraceStats.of(
            Fixtures.read(
                Fixtures.HEADER
                    + """
                    1000,ann,red,1
                    1100,bob,red,2
                    1200,ann,red,3
                    1300,ann,blue,4
                    1401,ann,red,5
                    3100,bob,red,6
                    31300,ann,blue,7
                    """));

    // The gaps are 0.2, 0.201, 2 and 30 seconds.
    assertThat(stats.gaps().values()).containsExactly(0.25, 0.5, 0.5, 0.75, 0.75, 0.75, 0.75);
    assertThat(stats.durationMs()).isEqualTo(30_300);
    assertThat(stats.peakPerSecond()).isEqualTo(5);
    assertThat(stats.conversationSizes().values()).containsExactly(0.5, 0.5, 0.0);
    assertThat(stats.messagesInOneUserConversations()).isEqualTo(2 / 7.0);
    assertThat(stats.usersInOneConversation()).isEqualTo(0.5);
    assertThat(stats.busiest()).first().isEqualTo(new TraceStats.Conversation("red", 2, 5));
  }
}
