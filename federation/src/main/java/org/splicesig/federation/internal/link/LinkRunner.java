package org.splicesig.federation.internal.link;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.protobuf.UnsafeByteOperations;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.MalformedException;
import org.splicesig.federation.internal.link.protocol.FrameSink;
import org.splicesig.federation.internal.link.protocol.LinkEnd;
import org.splicesig.federation.internal.link.protocol.LinkException;
import org.splicesig.federation.internal.run.NodeThreads;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.internal.wire.Frames;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.transport.FrameChannel;
import org.splicesig.federation.transport.FrameReceiver;

/**
 * Runs one end of a link on one channel. The transport's thread only hands frames over. The end,
 * which waits for the disk and the key, takes one step at a time on threads that all links share,
 * so they take turns. Handshakes have threads of their own, and hold up no open link.
 */
final class LinkRunner implements FrameReceiver, FrameSink {
  private static final Logger LOG = LoggerFactory.getLogger(LinkRunner.class);
  private static final int HANDSHAKE_SECONDS = 30;

  /** Reading stops while so much waits for the end. */
  private static final int MAX_WAITING_BYTES = 1 << 20;

  private static final int FRAME_OVERHEAD = 128;

  private final FrameChannel channel;
  private final NodeThreads threads;
  private final LinkEnd end;
  private final long startedAt;
  private final Queue<byte[]> arrived = new ConcurrentLinkedQueue<>();
  private final AtomicLong waitingBytes = new AtomicLong();

  /** The wakes that no step has begun after. Unless it is 0, a step is running or is to run. */
  private final AtomicLong wakes = new AtomicLong();

  private final AtomicReference<@Nullable String> closedFor = new AtomicReference<>();
  private final CompletableFuture<Void> opened = new CompletableFuture<>();
  private final CompletableFuture<String> ended = new CompletableFuture<>();
  private volatile boolean channelOpen = true;
  private volatile boolean paused;

  LinkRunner(
      FrameChannel channel, NodeThreads threads, long now, Function<LinkRunner, LinkEnd> ends) {
    this.channel = channel;
    this.threads = threads;
    startedAt = now;
    end = ends.apply(this);
  }

  /** Completes when the other side is proven. */
  CompletableFuture<Void> opened() {
    return opened;
  }

  /** Completes with the reason, once the channel is closed and the end will do nothing more. */
  CompletableFuture<String> ended() {
    return ended;
  }

  String source() {
    return channel.source();
  }

  @Override
  public void onFrame(byte[] frame) {
    arrived.add(frame);
    if (waitingBytes.addAndGet(frame.length + FRAME_OVERHEAD) >= MAX_WAITING_BYTES) {
      // In this order, and before the wake, so that the end's thread cannot miss the pause.
      channel.setReading(false);
      paused = true;
    }
    wake();
  }

  @Override
  public void onWritable() {
    wake();
  }

  @Override
  public void onViolation(String reason) {
    close(reason);
  }

  @Override
  public void onClose() {
    channelOpen = false;
    wake();
  }

  @Override
  public boolean isProven() {
    return end.isOpen();
  }

  /** Returns whether it has to be polled to get on, or to be timed out. */
  boolean needsPolling() {
    return !isProven() || end.isStalled();
  }

  /** Has the end look again at its keys and its room, unless its handshake has taken too long. */
  void poll(long now) {
    if (!isProven() && now - startedAt > SECONDS.toNanos(HANDSHAKE_SECONDS)) {
      close("the handshake took more than " + HANDSHAKE_SECONDS + " s");
    }
    wake();
  }

  /** Has the end take a step. For any thread. */
  void wake() {
    if (wakes.getAndIncrement() == 0) {
      schedule();
    }
  }

  private void schedule() {
    try {
      (isProven() ? threads.links() : threads.handshakes()).execute(this::runOnce);
    } catch (RejectedExecutionException e) {
      channel.close();
    }
  }

  private void runOnce() {
    long seen = wakes.get();
    run();
    if (wakes.addAndGet(-seen) > 0) {
      schedule();
    }
  }

  private void run() {
    // Read first: frames that came before the close, such as a goodbye, are then all here.
    boolean alive = channelOpen;
    // Any failure may have cost a frame, which the next acknowledgement would cover. So it closes.
    try {
      if (closedFor.get() == null) {
        work(alive);
      }
    } catch (LinkException e) {
      close(String.valueOf(e.getMessage()));
    } catch (MalformedException e) {
      close("a frame is malformed: " + e.reason());
    } catch (FederationException e) {
      close(describe(e.reason()));
    } catch (RuntimeException e) {
      close("the node failed; its log says where");
      LOG.error("a link failed: {} at {}", e.getClass().getName(), e.getStackTrace());
    }
    if (!alive) {
      closedFor.compareAndSet(null, "the connection was closed");
      ended.complete(closedFor.get());
    }
  }

  /** The exception's own message is for this node's operator, and not for the peer. */
  private static String describe(FederationException.Reason reason) {
    return switch (reason) {
      case STORE_FAILING -> "the disk is failing";
      case KEY_FAILING -> "the key is failing";
      case CLOSED -> Links.SHUTTING_DOWN;
      default -> "the node is too busy";
    };
  }

  private void work(boolean alive) throws LinkException, MalformedException {
    while (end.wantsFrames() && !arrived.isEmpty()) {
      byte[] frame = arrived.remove();
      waitingBytes.addAndGet(-frame.length - FRAME_OVERHEAD);
      end.receive(Frames.decode(UnsafeByteOperations.unsafeWrap(frame)));
    }
    if (paused && waitingBytes.get() < MAX_WAITING_BYTES) {
      paused = false;
      channel.setReading(true);
    }
    if (end.isOpen()) {
      opened.complete(null);
    }
    if (alive && end.step()) {
      wake();
    }
  }

  @Override
  public void send(Frame frame) {
    channel.send(Frames.encode(frame).toByteArray());
  }

  @Override
  public boolean hasRoom() {
    return channel.isWritable();
  }

  /** Tells the other side why, if it is still reading, and closes. For any thread. */
  void close(String why) {
    if (closedFor.compareAndSet(null, why)) {
      send(new Frame.Goodbye(why));
      channel.close();
    }
  }
}
