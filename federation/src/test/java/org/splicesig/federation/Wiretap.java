package org.splicesig.federation;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.splicesig.MalformedException;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.internal.wire.Frames;
import org.splicesig.federation.internal.wire.Note;
import org.splicesig.federation.transport.FrameChannel;
import org.splicesig.federation.transport.FrameReceiver;
import org.splicesig.federation.transport.Transport;

/** Makes a node misbehave on the links that it dials: it loses some frames, and adds others. */
final class Wiretap implements Transport {
  private static final ByteString ADDED = ByteString.copyFromUtf8("added");

  private final Transport inner;
  private final Map<String, FrameChannel> channels = new ConcurrentHashMap<>();
  private final AtomicInteger acknowledged = new AtomicInteger();
  private volatile Predicate<Frame> isLost = unused -> false;

  Wiretap(Transport inner) {
    this.inner = inner;
  }

  /** Loses these frames from now on, in both directions. */
  void lose(Predicate<Frame> frames) {
    isLost = frames;
  }

  /** Sends notes on an open link, and waits until the other side has stored them. */
  void add(String url, List<Note> notes) {
    int before = acknowledged.get();
    requireNonNull(channels.get(url))
        .send(Frames.encode(new Frame.Batch(ADDED, ByteString.EMPTY, notes)).toByteArray());
    WithNodes.eventually(() -> acknowledged.get() > before);
  }

  private boolean passes(byte[] bytes) {
    Frame frame;
    try {
      frame = Frames.decode(ByteString.copyFrom(bytes));
    } catch (MalformedException e) {
      throw new AssertionError(e);
    }
    if (frame instanceof Frame.Ack ack && ack.id().equals(ADDED)) {
      acknowledged.incrementAndGet();
      return false;
    }
    return !isLost.test(frame);
  }

  @Override
  public void listen(Function<FrameChannel, FrameReceiver> onOpen, Consumer<Error> onError)
      throws IOException {
    inner.listen(onOpen, onError);
  }

  @Override
  public CompletionStage<Void> dial(
      String url, int failures, Function<FrameChannel, FrameReceiver> onOpen) throws IOException {
    return inner.dial(
        url,
        failures,
        channel -> {
          channels.put(url, channel);
          return new Incoming(onOpen.apply(new Outgoing(channel)));
        });
  }

  @Override
  public void close() {
    inner.close();
  }

  private final class Outgoing implements FrameChannel {
    private final FrameChannel channel;

    Outgoing(FrameChannel channel) {
      this.channel = channel;
    }

    @Override
    public void send(byte[] frame) {
      if (passes(frame)) {
        channel.send(frame);
      }
    }

    @Override
    public boolean isWritable() {
      return channel.isWritable();
    }

    @Override
    public void setReading(boolean reading) {
      channel.setReading(reading);
    }

    @Override
    public String source() {
      return channel.source();
    }

    @Override
    public void close() {
      channel.close();
    }
  }

  private final class Incoming implements FrameReceiver {
    private final FrameReceiver node;

    Incoming(FrameReceiver node) {
      this.node = node;
    }

    @Override
    public void onFrame(byte[] frame) {
      if (passes(frame)) {
        node.onFrame(frame);
      }
    }

    @Override
    public void onWritable() {
      node.onWritable();
    }

    @Override
    public void onViolation(String reason) {
      node.onViolation(reason);
    }

    @Override
    public void onClose() {
      node.onClose();
    }

    @Override
    public boolean isProven() {
      return node.isProven();
    }
  }
}
