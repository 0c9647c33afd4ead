package org.splicesig.federation.transport;

/** Carries whole frames both ways, in order, until it breaks. Safe for any thread; never blocks. */
public interface FrameChannel {
  /** Queues a frame, which must not change afterwards. On a closed channel it is dropped. */
  void send(byte[] frame);

  /** Returns false while so much is waiting to go that nothing more should be added. */
  boolean isWritable();

  /** Stops or resumes reading, so that a node which is behind holds up the other side. */
  void setReading(boolean reading);

  /**
   * Returns where the other side is, such as its IP address, so that strangers get equal shares.
   */
  String source();

  /** Closes it, after an attempt to deliver what is queued. */
  void close();
}
