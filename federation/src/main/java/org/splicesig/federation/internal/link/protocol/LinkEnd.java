package org.splicesig.federation.internal.link.protocol;

import org.splicesig.federation.internal.wire.Frame;

/**
 * One end of one link, for one thread at a time. Its methods block for as long as its disk or key
 * does. After any exception it is not used again.
 */
public interface LinkEnd {
  /** Returns whether {@link #receive} may be called; if not, {@link #step} will make room. */
  boolean wantsFrames();

  void receive(Frame frame) throws LinkException;

  /**
   * Does what can be done, and returns whether there is more. To be called at the start, after
   * frames have been received, when there is room or news, and now and then.
   */
  boolean step() throws LinkException;

  /**
   * Returns whether it waits for room in the store, of which nothing will tell it. For any thread.
   */
  default boolean isStalled() {
    return false;
  }

  /** Returns whether the other side has proved its origin. For any thread. */
  boolean isOpen();
}
