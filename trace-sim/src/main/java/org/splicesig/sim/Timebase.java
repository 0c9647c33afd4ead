package org.splicesig.sim;

/** The clock that a replay runs on. */
public enum Timebase {
  /** Work takes what the costs say, and waiting takes no time. The same seed repeats a run. */
  VIRTUAL,
  /** Work takes what it takes, and messages come when they are due whether or not it is done. */
  REAL
}
