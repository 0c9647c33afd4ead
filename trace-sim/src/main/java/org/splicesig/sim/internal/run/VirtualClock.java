package org.splicesig.sim.internal.run;

/** Moves only when it is told to. */
public final class VirtualClock implements ReplayClock {
  private long now = BEFORE_START;

  @Override
  public void start() {
    now = 0;
  }

  @Override
  public long now() {
    return now;
  }

  @Override
  public void waitUntil(long time) {
    now = Math.max(now, time);
  }
}
