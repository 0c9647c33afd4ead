package org.splicesig.sim.internal.synthetic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.sim.Fixtures;
import org.splicesig.sim.internal.trace.TraceStats;

class SyntheticWaveTest {
  @ParameterizedTest
  @CsvSource({"2000, 60, 1", "200, 10, 2", "500, 1, 3", "100, 600, 4"})
  void hasThePublishedStatistics(int users, int minutes, long seed) throws IOException {
    TraceStats stats = TraceStats.of(Fixtures.wave(users, minutes, seed));

    assertThat(stats.synthetic()).isTrue();
    assertThat(stats.users()).isEqualTo(users);
    assertThat(stats.durationMs()).isBetween(minutes * 50_000L, minutes * 60_000L);
    assertNear(stats.conversationSizes().values(), 0.01, 0.75, 0.20, 0.05);
    assertNear(stats.gaps().values(), 0.03, 0.12, 0.45, 0.55, 0.91, 0.95, 0.968, 0.978);
    assertThat(stats.messagesInOneUserConversations()).isCloseTo(4 / 14.0, within(0.02));
    assertThat(stats.usersInOneConversation()).isCloseTo(0.5, within(0.01));
  }

  private static void assertNear(Collection<Double> shares, double tolerance, double... published) {
    assertThat(shares.stream().mapToDouble(share -> share).toArray())
        .containsExactly(published, within(tolerance));
  }

  @Test
  void writesRowsInOrderThatTheSeedRepeats(@TempDir Path directory) throws IOException {
    List<List<String>> files = new ArrayList<>();
    for (long seed : new long[] {7, 7, 8}) {
      Path file = directory.resolve("wave.csv");
      long rows = new SyntheticWave(50, 10, seed).write(file, done -> {});
      files.add(Files.readAllLines(file));
      assertThat(
              Files.readAllLines(file).stream()
                  .skip(1)
                  .map(row -> Long.valueOf(row.split(",", 2)[0])))
          .hasSize((int) rows)
          .isSorted();
    }
    assertThat(files.get(0)).isEqualTo(files.get(1)).isNotEqualTo(files.get(2));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 6})
  void takesAHandfulOfUsers(int users) throws IOException {
    assertThat(Fixtures.wave(users, 1, 1).users()).isEqualTo(users);
  }
}
