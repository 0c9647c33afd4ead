package org.splicesig.federation.internal.run;

import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Takes a job's steps only while something has changed since it last found nothing to do, so that
 * an idle node leaves its store alone. For one thread.
 */
public final class WhenChanged implements BooleanSupplier {
  private final LongSupplier changes;
  private final BooleanSupplier step;
  private long idleAt = -1;

  /** Takes a count of the changes so far, and a step that says whether it has more to do. */
  public WhenChanged(LongSupplier changes, BooleanSupplier step) {
    this.changes = changes;
    this.step = step;
  }

  @Override
  public boolean getAsBoolean() {
    long now = changes.getAsLong();
    boolean more = now != idleAt && step.getAsBoolean();
    idleAt = more ? -1 : now;
    return more;
  }
}
