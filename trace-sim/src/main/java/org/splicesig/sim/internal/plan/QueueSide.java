package org.splicesig.sim.internal.plan;

/** One of the observed server's two queues. */
public enum QueueSide {
  SIGNING,
  VERIFYING
}
