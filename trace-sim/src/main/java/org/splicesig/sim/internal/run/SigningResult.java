package org.splicesig.sim.internal.run;

import com.fasterxml.jackson.annotation.JsonUnwrapped;

/**
 * What the observed server's signer did. Latency is from a message's due time to its signature.
 *
 * @param messageBytes the mean size of a message
 * @param signatureBytes the mean size of its signature
 */
public record SigningResult(
    long messages,
    long rootSignatures,
    BatchSizes batchSize,
    double messageBytes,
    double signatureBytes,
    @JsonUnwrapped QueueTimings service) {
  public record BatchSizes(double mean, long p50, long p99, long max) {}
}
