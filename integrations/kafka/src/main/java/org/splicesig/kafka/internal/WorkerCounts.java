package org.splicesig.kafka.internal;

import org.splicesig.kafka.WorkerStats;

/** The one implementation of {@link WorkerStats}. */
public record WorkerCounts(
    long written,
    long rejected,
    long transactions,
    long failedTransactions,
    int partitions,
    long pending,
    long heldBytes,
    boolean kafkaUp)
    implements WorkerStats {}
