package org.splicesig.federation.model;

/**
 * A node's counters since it started, and its peers.
 *
 * @param freeBytes on the store's disk; -1 on PostgreSQL, where it cannot be seen
 * @param signed messages signed, those that were sent among them
 * @param rootSignatures batches that the key has signed
 * @param failedBatches batches for which it failed
 * @param waiting messages that wait for it now
 * @param valid messages that callers had verified or forwarded, and that were valid
 * @param notValid those that were not
 * @param published peers' messages that have become readable
 * @param rootChecks root signatures checked, for callers and for peers' messages
 * @param forks times that a signer was found to have signed two roots for one tree
 * @param seals seals that this node has made
 * @param wasRestored whether its database has gone back to an earlier state while it ran
 */
public record NodeStatus(
    long freeBytes,
    long signed,
    long rootSignatures,
    long failedBatches,
    long waiting,
    long valid,
    long notValid,
    long published,
    long rootChecks,
    long forks,
    long seals,
    boolean wasRestored) {}
