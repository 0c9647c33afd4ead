package org.splicesig.sim;

import org.jspecify.annotations.Nullable;

/**
 * What a plan must count and meet.
 *
 * @param price of one root signature, in any currency; null if the key is free
 * @param p99Millis the most that the 99th percentiles of signing and verifying may add up to
 */
public record Budget(@Nullable Double price, @Nullable Double p99Millis) {
  public Budget {
    Ranges.checkIfSet("price", price, 0, 1e9);
    Ranges.checkMillis("p99", p99Millis);
  }

  /** Returns whether this latency meets the target, if there is one. */
  public boolean allows(double millis) {
    return p99Millis == null || millis <= p99Millis;
  }
}
