package org.splicesig.sim.internal.run;

import com.fasterxml.jackson.annotation.JsonUnwrapped;

/**
 * What the observed server's verifier did. Latency is from force to verdict, of genuine messages.
 *
 * @param messages those that arrived, forgeries included
 * @param verified those that ended valid
 * @param forced the genuine ones that were wanted before they had a verdict
 * @param wrongVerdicts forgeries that ended valid, and genuine messages that did not
 * @param signatureBytes the mean size of a signature
 */
public record VerifyingResult(
    long messages,
    long verified,
    long forced,
    long rootChecks,
    long failedRootChecks,
    long lost,
    long forgeries,
    long wrongVerdicts,
    double signatureBytes,
    @JsonUnwrapped QueueTimings service) {}
