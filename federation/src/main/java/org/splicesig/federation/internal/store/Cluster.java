package org.splicesig.federation.internal.store;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The part of a {@link Store} by which the processes that share it divide the work, and hear of
 * each other's writes. Where a node has its store to itself, it owns every job.
 */
public interface Cluster {
  /** This process's hold on one job. Once lost it never comes back; a new one may be had. */
  interface Lease {
    /**
     * Returns the store, whose every write, and every page of an outbox, fails with {@code BUSY}
     * unless the lease still holds.
     */
    Store store();

    /** Returns false once this process has learnt that it is lost. It never blocks. */
    boolean isHeld();
  }

  /**
   * What this process asks for.
   *
   * @param isFit whether it can sign. One that cannot leaves the jobs to any that can
   * @param kinds the jobs that there are. Those of each kind are spread evenly
   * @param notes what the others are to know of the jobs that it holds
   */
  record Claims(boolean isFit, List<Set<String>> kinds, Map<String, String> notes) {}

  /** Returns whether other processes may be using the store. */
  boolean isShared();

  /** Returns the lease on a job, if this process has it. It never blocks. */
  Optional<Lease> held(String job);

  /** Takes a job from whoever has it, and keeps it until another does the same. <b>Durable.</b> */
  Lease seize(String job);

  /**
   * Keeps this process's leases alive, takes its share of those that are free, and gives up what is
   * over that. Returns the notes on the jobs that others hold. To be called every second.
   */
  Map<String, String> renew(Claims claims);

  /**
   * Gives the store's listeners what other processes have written, and tries a failing store again.
   * For one thread, many times a second.
   */
  void follow();

  /**
   * Throws if this process may have missed a revocation, for want of the store. It never blocks.
   */
  void requireInTouch();

  /**
   * Adds a listener for changes to the peers or keys, which may read the store. It has returned
   * before any later write of this process begins its work.
   */
  void onTrustChange(Runnable listener);

  /** Adds one for when anything may have changed, unheard. It must not block. */
  void onUnheardChanges(Runnable listener);

  /** Returns whether the store has been restored under this process. It never blocks. */
  boolean wasRestored();

  /** Gives up this process's leases, so that others need not wait for them to run out. */
  void leave();
}
