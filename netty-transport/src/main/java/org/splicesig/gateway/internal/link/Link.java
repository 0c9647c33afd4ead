package org.splicesig.gateway.internal.link;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.protobuf.ByteString;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.MalformedException;
import org.splicesig.gateway.internal.failure.EventLoops;
import org.splicesig.gateway.internal.http.Problem;
import org.splicesig.gateway.internal.protocol.End;
import org.splicesig.gateway.internal.protocol.Frame;
import org.splicesig.gateway.internal.protocol.Frames;
import org.splicesig.gateway.internal.protocol.Line;
import org.splicesig.gateway.internal.protocol.LinkException;
import org.splicesig.gateway.internal.store.StoreException;

/**
 * Runs one end on one WebSocket. The event loop only moves bytes. The end, which waits for the disk
 * and the key, has a thread for as long as it has work, so no link holds up another.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel.
final class Link implements Line {
  private static final Logger LOG = LoggerFactory.getLogger(Link.class);

  /** Reading stops while so much waits for the end. */
  private static final int MAX_WAITING_BYTES = 1 << 20;

  private static final int FRAME_OVERHEAD = 128;
  private static final String FAILED = "the gateway failed; its log says where";

  private final Channel channel;
  private final Executor executor;
  private final End end;
  private final Queue<ByteString> arrived = new ConcurrentLinkedQueue<>();
  private final AtomicLong waitingBytes = new AtomicLong();
  private final AtomicBoolean woken = new AtomicBoolean();
  private final AtomicReference<@Nullable String> reason = new AtomicReference<>();
  private final CompletableFuture<Void> opened = new CompletableFuture<>();
  private final CompletableFuture<String> ended = new CompletableFuture<>();

  Link(Channel channel, Executor threads, Function<Line, End> ends) {
    this.channel = channel;
    executor = MoreExecutors.newSequentialExecutor(threads);
    end = ends.apply(this);
  }

  /** Completes when the other side is proven. */
  CompletableFuture<Void> opened() {
    return opened;
  }

  /** Completes with the reason, once the socket is closed and the end will do nothing more. */
  CompletableFuture<String> ended() {
    return ended;
  }

  /** Takes a whole frame, on the event loop. */
  void arrive(ByteString frame) {
    arrived.add(frame);
    waitingBytes.addAndGet(frame.size() + FRAME_OVERHEAD);
    regulate();
    wake();
  }

  private void regulate() {
    channel.config().setAutoRead(waitingBytes.get() < MAX_WAITING_BYTES);
  }

  /** Has the end take a step. For any thread. */
  void wake() {
    if (woken.compareAndSet(false, true)) {
      try {
        executor.execute(this::run);
      } catch (RejectedExecutionException e) {
        channel.close();
      }
    }
  }

  private void run() {
    woken.set(false);
    // Read first: frames that came before the close, such as a goodbye, are then all here.
    boolean alive = channel.isActive();
    workOrClose(alive);
    if (!alive) {
      reason.compareAndSet(null, "the connection was closed");
      ended.complete(reason.get());
    }
  }

  /** Any failure may have cost a frame, which the next acknowledgement would cover. */
  private void workOrClose(boolean alive) {
    try {
      if (reason.get() == null) {
        work(alive);
      }
    } catch (LinkException | Problem e) {
      close(String.valueOf(e.getMessage()));
    } catch (MalformedException e) {
      close("a frame is malformed: " + e.reason());
    } catch (StoreException e) {
      close("the disk is failing");
    } catch (RejectedExecutionException e) {
      close("the gateway is shutting down");
    } catch (RuntimeException e) {
      EventLoops.report(channel, e);
      close(FAILED);
      LOG.error("a link failed: {} at {}", e.getClass().getName(), e.getStackTrace());
    } catch (Error e) {
      close(FAILED);
      throw e;
    }
  }

  private void work(boolean alive) throws LinkException, MalformedException {
    while (end.wantsFrames() && !arrived.isEmpty()) {
      ByteString frame = arrived.remove();
      waitingBytes.addAndGet(-frame.size() - FRAME_OVERHEAD);
      end.receive(Frames.decode(frame));
    }
    if (!channel.config().isAutoRead()) {
      channel.eventLoop().execute(this::regulate);
    }
    if (end.isOpen()) {
      opened.complete(null);
    }
    if (alive && end.step()) {
      wake();
    }
  }

  /** Returns whether the other side is proven. It is, before anything that says so is sent. */
  boolean isOpen() {
    return end.isOpen();
  }

  @Override
  public void send(Frame frame) {
    channel
        .writeAndFlush(
            new BinaryWebSocketFrame(Unpooled.wrappedBuffer(Frames.encode(frame).toByteArray())))
        .addListener(
            EventLoops.listener(
                written -> {
                  if (!written.isSuccess()) {
                    channel.close();
                  }
                }));
  }

  @Override
  public boolean hasRoom() {
    return channel.isWritable();
  }

  /** Tells the other side why, if it is still reading, and closes. For any thread. */
  void close(String why) {
    if (reason.compareAndSet(null, why) && channel.isActive()) {
      send(new Frame.Goodbye(why));
      channel.writeAndFlush(new CloseWebSocketFrame(WebSocketCloseStatus.NORMAL_CLOSURE));
      channel.close();
    }
  }
}
