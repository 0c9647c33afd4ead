package org.splicesig.schemes.flow;

/** A receiver's counters. Later versions may add more. */
public sealed interface ReceiveStats permits ReceiveCounts {
  /** Returns how many arrivals were {@link Arrival.Accepted}. */
  long accepted();

  /** Returns how many were {@link Arrival.Repeated}. */
  long repeated();

  /** Returns how many were {@link Arrival.Late}. */
  long late();

  /** Returns how many were {@link Arrival.Rejected}. */
  long rejected();

  /** Returns how many datagrams found the queue full. Those that the system lost are not known. */
  long dropped();
}
