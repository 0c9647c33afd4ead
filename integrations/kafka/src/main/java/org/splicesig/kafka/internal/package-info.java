/**
 * The workers' parts. A {@code WorkerThread} reads records into a {@code PartitionBuffer} for each
 * partition, where a {@code Stage} signs or verifies them. It then takes the settled front of each
 * buffer into a {@code TransactionContents}, which {@code Transactions} commits together with its
 * offsets.
 *
 * <p>Two rules give exactly-once delivery. A transaction is never open during a poll, which is the
 * only time that partitions come and go, and a partition's buffer goes with it. And a record leaves
 * its buffer only when its offset is known to be committed. Kafka does the rest: it refuses offsets
 * from a member that has lost its place, which aborts their transaction, and it makes a new owner
 * wait for offsets that are still pending.
 *
 * <p>The one offset that is committed outside a transaction is a new partition's first, by {@code
 * Positions}.
 *
 * <p>Everything here runs on the worker's thread, unless it says otherwise.
 */
package org.splicesig.kafka.internal;
