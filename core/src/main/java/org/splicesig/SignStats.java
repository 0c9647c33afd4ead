package org.splicesig;

/**
 * A signing queue's counters, taken at one instant.
 *
 * @param submitted messages accepted
 * @param refused messages turned away because the queue was full
 * @param signed messages that were signed
 * @param failed messages whose batch failed, or that closing gave up on
 * @param batches batches signed, each with one root signature; the test signature is not one
 * @param failedBatches batches for which the key failed
 * @param trees trees in which a batch was signed
 * @param keyFailing whether the latest batch failed
 */
public record SignStats(
    long submitted,
    long refused,
    long signed,
    long failed,
    long batches,
    long failedBatches,
    long trees,
    boolean keyFailing) {
  /** Returns the number of messages that were accepted and have no result yet. */
  public long waiting() {
    return submitted - signed - failed;
  }
}
