package org.splicesig.sim.internal.run;

import java.util.concurrent.locks.LockSupport;

/** The machine's own time. */
public final class RealClock implements ReplayClock {
  /** A parked thread wakes about this late, which would be counted as the library's latency. */
  private static final long SPIN_NANOS = 200_000;

  private long origin = System.nanoTime() - BEFORE_START;

  @Override
  public void start() {
    origin = System.nanoTime();
  }

  @Override
  public long now() {
    return System.nanoTime() - origin;
  }

  @Override
  public void waitUntil(long time) {
    for (long left = time - now(); left > 0; left = time - now()) {
      if (left > SPIN_NANOS) {
        LockSupport.parkNanos(left - SPIN_NANOS);
      } else {
        Thread.onSpinWait();
      }
    }
  }
}
