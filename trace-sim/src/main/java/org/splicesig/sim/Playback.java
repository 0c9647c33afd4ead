package org.splicesig.sim;

import org.jspecify.annotations.Nullable;

/**
 * How much of a trace is played, and how fast.
 *
 * @param copies how many times over, each with users of its own and displaced in time
 * @param speed how many times faster than it was recorded
 * @param fold whether all its hours are played at once, each with users of its own
 * @param seconds where to stop, on the replay's clock; null plays it all
 */
public record Playback(int copies, double speed, boolean fold, @Nullable Double seconds) {
  /** The trace as it is. */
  public static final Playback AS_RECORDED = new Playback(1, 1, false, null);

  public Playback {
    Ranges.check("copies", copies, 1, 100_000);
    Ranges.check("speed", speed, 1e-6, 1e12);
    Ranges.checkIfSet("seconds", seconds, 0.001, 1e9);
  }
}
