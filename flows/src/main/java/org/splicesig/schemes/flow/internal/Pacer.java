package org.splicesig.schemes.flow.internal;

/** Spaces events evenly. Times are in nanoseconds. */
public final class Pacer {
  private final long interval;
  private final long slack;
  private long nextAt;

  /**
   * Makes a pacer whose first event may be at once.
   *
   * @param slack how much lost time may be made up for. Without any, each sleep that ends late
   *     lowers the rate; with much, a pause ends in a burst.
   */
  public Pacer(long interval, long slack, long now) {
    this.interval = interval;
    this.slack = slack;
    nextAt = now;
  }

  /** Books the next event, and returns the time until it. */
  public long reserve(long now) {
    long wait = Math.max(nextAt - now, -slack);
    nextAt = now + wait + interval;
    return Math.max(0, wait);
  }
}
