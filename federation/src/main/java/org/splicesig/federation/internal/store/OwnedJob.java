package org.splicesig.federation.internal.store;

import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The steps of a background job, which only the process that has its lease takes. */
public final class OwnedJob implements BooleanSupplier {
  private final Cluster cluster;
  private final String name;
  private final Function<Store, BooleanSupplier> start;
  private Cluster.@Nullable Lease lease;
  private BooleanSupplier step = () -> false;

  /** Takes what starts the job afresh for each lease, on the store that the lease fences. */
  public OwnedJob(Cluster cluster, String name, Function<Store, BooleanSupplier> start) {
    this.cluster = cluster;
    this.name = name;
    this.start = start;
  }

  /** Takes a step if the job is this process's, and returns whether more should follow at once. */
  @Override
  public boolean getAsBoolean() {
    if (lease == null || !lease.isHeld()) {
      lease = cluster.held(name).orElse(null);
      step = lease == null ? () -> false : start.apply(lease.store());
    }
    return step.getAsBoolean();
  }
}
