package org.splicesig.schemes.flow;

/** A sender's counters. Later versions may add more. */
public sealed interface SendStats permits SendCounts {
  /** Returns the number of payloads accepted. */
  long submitted();

  /** Returns the number of datagrams that the system took. Any may be lost after that. */
  long sent();

  /**
   * Returns the number of payloads accepted and not sent. Once the flow has ended, they are lost.
   */
  default long pending() {
    return submitted() - sent();
  }

  /** Returns the number of blocks signed, each with one root signature. The test is not one. */
  long blocks();
}
