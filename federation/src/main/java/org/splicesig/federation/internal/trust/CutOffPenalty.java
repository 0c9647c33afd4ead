package org.splicesig.federation.internal.trust;

import java.time.Duration;

/**
 * Cuts off a peer that keeps sending what is invalid, for twice as long each time. An honest
 * gateway sends nothing of the kind, as it verifies what it forwards. Times are a monotonic clock's
 * nanoseconds. Safe for any thread.
 */
public final class CutOffPenalty {
  /** How many invalid bundles cut a peer off. */
  public static final int STRIKES = 16;

  private static final long FIRST = Duration.ofSeconds(5).toNanos();
  private static final long LONGEST = Duration.ofHours(1).toNanos();

  /** How long strikes add up from the first, and how long a penalty counts once it has ended. */
  private static final long MEMORY = Duration.ofHours(1).toNanos();

  private int strikes;
  private long firstStrike;
  private long cutAt;
  private long penalty;

  /** Counts one invalid bundle, and returns whether that has cut the peer off. */
  public synchronized boolean strike(long now) {
    if (isCutOff(now)) {
      return false;
    }
    if (strikes == 0 || now - firstStrike > MEMORY) {
      strikes = 0;
      firstStrike = now;
    }
    if (++strikes < STRIKES) {
      return false;
    }
    strikes = 0;
    penalty = hasRecord(now) ? Math.min(2 * penalty, LONGEST) : FIRST;
    cutAt = now;
    return true;
  }

  /** Returns whether it has been cut off, and not yet forgiven. */
  public synchronized boolean hasRecord(long now) {
    return penalty > 0 && now - cutAt <= penalty + MEMORY;
  }

  public synchronized boolean isCutOff(long now) {
    return penalty > 0 && now - cutAt < penalty;
  }
}
