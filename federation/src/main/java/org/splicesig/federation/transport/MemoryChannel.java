package org.splicesig.federation.transport;

import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One half of a channel in memory. A frame is handed to the other half's receiver on the sender's
 * own thread. While that half is not reading, frames wait here and this half is not writable.
 */
final class MemoryChannel implements FrameChannel {
  /** Guards both halves. Receivers are called under it, which is safe since they never block. */
  private final Object lock;

  private final String source;
  private final Queue<byte[]> unread = new ArrayDeque<>();
  private MemoryChannel other = this;
  private @Nullable FrameReceiver receiver;
  private boolean reading = true;
  private boolean closed;

  private MemoryChannel(Object lock, String source) {
    this.lock = lock;
    this.source = source;
  }

  /** Opens both halves, and returns the dialler's. */
  static MemoryChannel open(
      String from,
      Function<FrameChannel, FrameReceiver> dialler,
      String to,
      Function<FrameChannel, FrameReceiver> dialled) {
    var lock = new Object();
    var near = new MemoryChannel(lock, to);
    var far = new MemoryChannel(lock, from);
    near.other = far;
    far.other = near;
    // Outside the lock: a node takes locks of its own as it accepts.
    far.attach(dialled.apply(far));
    near.attach(dialler.apply(near));
    return near;
  }

  private void attach(FrameReceiver attached) {
    synchronized (lock) {
      receiver = attached;
      deliver();
      if (closed) {
        attached.onClose();
      }
    }
  }

  @Override
  public void send(byte[] frame) {
    synchronized (lock) {
      if (!closed) {
        other.unread.add(frame);
        other.deliver();
      }
    }
  }

  private void deliver() {
    while (receiver != null && reading && !unread.isEmpty()) {
      receiver.onFrame(unread.remove());
    }
  }

  @Override
  public boolean isWritable() {
    synchronized (lock) {
      return !closed && other.unread.isEmpty();
    }
  }

  @Override
  public void setReading(boolean wanted) {
    synchronized (lock) {
      reading = wanted;
      if (wanted && !closed && !unread.isEmpty()) {
        deliver();
        if (other.receiver != null) {
          other.receiver.onWritable();
        }
      }
    }
  }

  @Override
  public String source() {
    return source;
  }

  boolean isClosed() {
    synchronized (lock) {
      return closed;
    }
  }

  @Override
  public void close() {
    synchronized (lock) {
      if (!closed) {
        closed = true;
        other.closed = true;
        Stream.of(receiver, other.receiver)
            .filter(Objects::nonNull)
            .forEach(FrameReceiver::onClose);
      }
    }
  }
}
