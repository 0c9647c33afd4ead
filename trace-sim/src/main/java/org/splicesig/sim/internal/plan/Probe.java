package org.splicesig.sim.internal.plan;

import org.splicesig.sim.internal.run.Latency;

/**
 * One queue under a steady load.
 *
 * @param batch the mean number of messages for each root signature or check
 */
public record Probe(double perSecond, boolean overloaded, double batch, Latency latencyMs) {}
