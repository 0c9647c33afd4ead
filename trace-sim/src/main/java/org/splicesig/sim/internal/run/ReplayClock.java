package org.splicesig.sim.internal.run;

/** One core's time in nanoseconds. Until it is started it reads far below 0, for setting up. */
public interface ReplayClock {
  long BEFORE_START = -(1L << 50);

  /** Sets the time to 0. */
  void start();

  long now();

  /** Returns at once if the time has passed. */
  void waitUntil(long time);

  /** Charges for work that has been done. */
  default void spend(long nanos) {
    waitUntil(now() + nanos);
  }
}
