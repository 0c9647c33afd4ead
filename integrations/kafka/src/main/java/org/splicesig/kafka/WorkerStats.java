package org.splicesig.kafka;

import org.splicesig.kafka.internal.WorkerCounts;

/**
 * A worker's counters, taken at one instant. A record counts as written or rejected once its
 * transaction has committed. Later versions may add more.
 */
public sealed interface WorkerStats permits WorkerCounts {
  /** Returns the number of records written to the output. */
  long written();

  /** Returns the number of records written to the rejected topic. */
  long rejected();

  /** Returns the number of records that were read and are not yet committed. */
  long pending();

  /** Returns the memory that is charged for pending records. */
  long heldBytes();

  /** Returns the number of transactions committed. */
  long transactions();

  /** Returns the number of transactions that were aborted or not confirmed. They lose no record. */
  long failedTransactions();

  /** Returns the number of input partitions that the worker has now. */
  int partitions();

  /** Returns whether Kafka answered the latest check, and transactions can be made. */
  boolean kafkaUp();
}
