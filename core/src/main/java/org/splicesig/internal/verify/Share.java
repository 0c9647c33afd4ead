package org.splicesig.internal.verify;

import java.util.Map;
import org.splicesig.spi.Chain;

/** A backlog with a bound on its memory: one submitter's, or the whole queue's. */
final class Share extends Backlog {
  final long maxBytes;

  /** The weight of the entries charged to it. */
  long heldBytes;

  /** Of those bytes, how many are settled and not yet freed. */
  long settledBytes;

  /** Of those bytes, how many wait for a key. */
  long waitingBytes;

  /** How many of the open lookups its entries began. */
  int lookups;

  /** The entries whose threads wait for room in it. */
  final Chain<WaitingLines.Blocked> line = new Chain<>();

  Share(Map<Object, ?> index, Object key, long maxBytes) {
    super(index, key);
    this.maxBytes = maxBytes;
  }

  boolean hasRoomFor(long weight) {
    return heldBytes == 0 || weight <= maxBytes - heldBytes;
  }
}
