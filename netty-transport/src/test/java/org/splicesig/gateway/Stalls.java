package org.splicesig.gateway;

import com.google.common.base.Stopwatch;
import java.io.IOException;
import java.time.Duration;

/** For tests of a short limit that one step must run into, and another must not. */
final class Stalls {
  private static final int ATTEMPTS = 5;

  interface Step<T> {
    T run() throws IOException;
  }

  private Stalls() {}

  /**
   * Runs a step that the server would rightly fail if the machine stood still for {@code limit}. It
   * is run again only if it failed after that long, so any quicker failure counts.
   */
  static <T> T outlast(Duration limit, Step<T> step) throws IOException {
    for (int attempt = 1; ; attempt++) {
      Stopwatch taken = Stopwatch.createStarted();
      try {
        return step.run();
      } catch (IOException | AssertionError e) {
        if (taken.elapsed().compareTo(limit) < 0 || attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }
}
