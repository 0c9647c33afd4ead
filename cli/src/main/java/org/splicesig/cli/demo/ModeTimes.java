package org.splicesig.cli.demo;

/**
 * What some rounds of signing and verifying took.
 *
 * @param cutShort whether time ran out before a round's end
 */
record ModeTimes(
    long messages,
    long valid,
    long signNanos,
    long verifyNanos,
    long rootSignatures,
    long rootChecks,
    long signatureBytes,
    boolean cutShort) {

  ModeTimes plus(ModeTimes other) {
    return new ModeTimes(
        messages + other.messages,
        valid + other.valid,
        signNanos + other.signNanos,
        verifyNanos + other.verifyNanos,
        rootSignatures + other.rootSignatures,
        rootChecks + other.rootChecks,
        signatureBytes + other.signatureBytes,
        cutShort || other.cutShort);
  }
}
