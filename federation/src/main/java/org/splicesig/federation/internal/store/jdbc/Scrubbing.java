package org.splicesig.federation.internal.store.jdbc;

/** Removes the copies that erased and expired messages leave in a store. */
interface Scrubbing {
  /** Notes that retention has dropped something. For any thread. */
  default void noteDrop() {}

  /**
   * Does a part of what is due, and returns whether more should follow at once.
   *
   * @param expires whether retention drops text, whose copies must then go too
   */
  boolean step(boolean expires);

  /** Removes every copy of what has been erased, or throws. Other writes wait meanwhile. */
  void scrubNow();
}
