package org.splicesig.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressTest {
  private static String shown(boolean terminal, long... millis) {
    var err = new StringWriter();
    var clock = new AtomicLong();
    try (var progress = new Progress(new PrintWriter(err), terminal, "signing", clock::get)) {
      for (long at : millis) {
        clock.set(TimeUnit.MILLISECONDS.toNanos(at));
        progress.update(3000, 0.25);
      }
    }
    return err.toString().replace(Progress.ERASE, "<erase>");
  }

  @Test
  void longWorkIsDrawnSparinglyAndErased() {
    assertThat(shown(true, 100, 2000, 2001))
        .isEqualTo(
            "<erase>signing [#####---------------]  25% 3,000 messages, 1,500 a second\r<erase>");
  }

  @Test
  void shortWorkAndFilesGetNothing() {
    assertThat(shown(true, 100, 200)).isEmpty();
    assertThat(shown(false, 2000, 4000)).isEmpty();
  }
}
