package org.splicesig.sim;

/** Hears how far a long job is. It may be called from any thread, and often. */
@FunctionalInterface
public interface ProgressListener {
  /** Says that {@code task} is {@code done}, from 0 to 1, or NaN if its end is not known. */
  void report(String task, double done);
}
