package org.splicesig.sim.internal.gateway;

import org.splicesig.sim.internal.run.Latency;

/**
 * What a gateway does with a whole trace that it sends to one peer, up to the seal of its last
 * message.
 *
 * @param rootSignatures of batches, of rounds of seals, and of checks of an idle key
 * @param linkBytes both ways, with the bodies
 * @param keptBytes what the sender's store has grown by, with the bodies
 * @param latencyMs from when a message was due until it is signed and on the sender's disk
 */
public record GatewayEstimate(
    long rootSignatures,
    long sealRounds,
    long keyChecks,
    long linkBytes,
    long keptBytes,
    boolean overloaded,
    Latency latencyMs) {}
