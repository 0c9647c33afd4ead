package org.splicesig.federation.internal.wire;

/**
 * How far a peer has got through its outbox. Places only grow along a link.
 *
 * @param through all up to this position of the store lies behind it
 * @param within 0, or how far it is into the history that has the next position, as the position of
 *     the last message that it has had of that
 */
public record OutboxPlace(long through, long within) implements Comparable<OutboxPlace> {
  public static final OutboxPlace START = after(0);

  public static OutboxPlace after(long position) {
    return new OutboxPlace(position, 0);
  }

  /** Returns the place so many messages earlier in the same run. */
  public OutboxPlace minus(int messages) {
    return within == 0 ? after(through - messages) : new OutboxPlace(through, within - messages);
  }

  /** Returns the position of the dispatch that this place is at the end of, or inside. */
  public long position() {
    return within == 0 ? through : through + 1;
  }

  @Override
  public int compareTo(OutboxPlace other) {
    return through != other.through
        ? Long.compare(through, other.through)
        : Long.compare(within, other.within);
  }
}
