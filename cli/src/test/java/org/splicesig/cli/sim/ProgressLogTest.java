package org.splicesig.cli.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressLogTest {
  @Test
  void writesALineEachTenSecondsAndNoneForAShortRun() {
    List<String> lines = new ArrayList<>();
    AtomicLong now = new AtomicLong();
    ProgressLog log = new ProgressLog(lines::add, now::get);

    for (int second = 0; second < 25; second++) {
      now.set(second * 1_000_000_000L);
      log.report("reading", second < 15 ? second / 25.0 : Double.NaN);
    }

    assertThat(lines).containsExactly("still reading, 40%", "still reading");
  }
}
