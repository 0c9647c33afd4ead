package org.splicesig.sim.internal.plan;

import org.jspecify.annotations.Nullable;
import org.splicesig.sim.Budget;

/**
 * What an average day of the trace takes. Bytes include the bodies.
 *
 * @param signatures calls to the key
 * @param cost null unless the key has a price
 */
public record DailyUse(
    double signatures, double linkBytes, double keptBytes, @Nullable Double cost) {
  static DailyUse of(long signatures, long linkBytes, long keptBytes, Budget budget, double days) {
    Double price = budget.price();
    return new DailyUse(
        signatures / days,
        linkBytes / days,
        keptBytes / days,
        price == null ? null : price * signatures / days);
  }

  double bytes() {
    return linkBytes + keptBytes;
  }
}
