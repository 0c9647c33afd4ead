package org.splicesig.federation.transport;

/** A node's side of one channel. Safe for any thread; never blocks. */
public interface FrameReceiver {
  /** Takes the next frame, which the transport must not change afterwards. */
  void onFrame(byte[] frame);

  /** Hears that the channel is writable again. */
  void onWritable();

  /**
   * Hears that the other side has broken a rule of the transport. The node tells it, and closes.
   */
  void onViolation(String reason);

  /** Hears that the channel has closed, once and after its last frame. */
  void onClose();

  /** Returns whether the other side has proved its origin. */
  boolean isProven();
}
