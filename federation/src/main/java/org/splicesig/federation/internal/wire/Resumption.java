package org.splicesig.federation.internal.wire;

import com.google.common.collect.Comparators;

/**
 * Where a sender goes on.
 *
 * @param gap whether the receiver lacks batches that the sender no longer has
 */
public record Resumption(OutboxPlace after, boolean gap) {
  /**
   * Decides from the last batch that the receiver has stored, when that is not the last that it is
   * known to have acknowledged. What was not acknowledged goes again, since only the lost answer
   * could have said what was refused. If the batch is not one of the sender's, one side has been
   * restored, and all that is kept goes again. Either way the receiver drops the duplicates.
   *
   * @param issued whether this store made an id with the place {@code named}
   * @param dropped the end of the newest batch that the outbox no longer holds
   */
  public static Resumption of(
      OutboxPlace named, boolean issued, OutboxPlace acknowledged, OutboxPlace dropped) {
    if (issued && named.compareTo(dropped) >= 0) {
      return new Resumption(Comparators.min(named, acknowledged), /* gap= */ false);
    }
    return new Resumption(dropped, dropped.through() > 0 && named.compareTo(dropped) <= 0);
  }
}
