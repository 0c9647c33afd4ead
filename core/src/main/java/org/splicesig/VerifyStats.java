package org.splicesig;

/**
 * A verifying queue's counters, taken at one instant. A bundle counts as its number of messages.
 *
 * @param submitted messages accepted
 * @param refused messages turned away because the queue or their share was full
 * @param valid messages that ended valid
 * @param notValid messages that ended with any other verdict, or that closing gave up on
 * @param rootChecks root signatures checked
 * @param failedRootChecks those among them that did not verify
 * @param forks forks found
 * @param heldBytes memory charged for pending messages
 */
public record VerifyStats(
    long submitted,
    long refused,
    long valid,
    long notValid,
    long rootChecks,
    long failedRootChecks,
    long forks,
    long heldBytes) {
  /** Returns the number of messages that were accepted and have no verdict yet. */
  public long pending() {
    return submitted - valid - notValid;
  }
}
