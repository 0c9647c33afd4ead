package org.splicesig.federation.internal.link.protocol;

import org.splicesig.federation.internal.wire.Frame;

/** Carries frames to the other end, in order, until it breaks. */
public interface FrameSink {
  void send(Frame frame);

  /** Returns false while so much is waiting to go that nothing more should be added. */
  boolean hasRoom();
}
