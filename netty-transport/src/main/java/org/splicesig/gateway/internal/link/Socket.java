package org.splicesig.gateway.internal.link;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.ContinuationWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CorruptedWebSocketFrameException;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrameDecoder;
import io.netty.handler.timeout.IdleState;
import io.netty.handler.timeout.IdleStateEvent;
import io.netty.handler.timeout.IdleStateHandler;
import java.io.IOException;
import org.splicesig.gateway.internal.failure.EventLoops;
import org.splicesig.gateway.internal.protocol.Frame;

/** The WebSocket under a link: fragments, pings, deadlines, and the bound on a stranger's bytes. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel.
final class Socket extends SimpleChannelInboundHandler<WebSocketFrame> {
  private static final int HANDSHAKE_SECONDS = 30;
  private static final int PING_SECONDS = 15;
  private static final int SILENCE_SECONDS = 60;
  private static final WriteBufferWaterMark WATER_MARK =
      new WriteBufferWaterMark(512 << 10, 1 << 20);

  private final Link link;
  private final ByteString.Output fragments = ByteString.newOutput();
  private long unproven;

  private Socket(Link link) {
    this.link = link;
  }

  /** Starts a link on a channel whose pipeline has just been given the WebSocket codec. */
  static void attach(Channel channel, Link link) {
    var socket = new Socket(link);
    ChannelPipeline pipeline = channel.pipeline();
    String decoder = pipeline.context(WebSocketFrameDecoder.class).name();
    // These two count bytes, so a large frame on a slow line is neither silence nor out of sight.
    pipeline.addBefore(decoder, null, new IdleStateHandler(SILENCE_SECONDS, PING_SECONDS, 0));
    pipeline.addBefore(decoder, null, socket.new Meter());
    pipeline.addLast(socket);
    channel.config().setWriteBufferWaterMark(WATER_MARK).setAutoRead(true);
    var deadline =
        channel
            .eventLoop()
            .schedule(
                () -> link.close("the handshake took more than " + HANDSHAKE_SECONDS + " s"),
                HANDSHAKE_SECONDS,
                SECONDS);
    link.opened().thenRun(() -> deadline.cancel(false));
    channel
        .closeFuture()
        .addListener(
            EventLoops.listener(
                unused -> {
                  deadline.cancel(false);
                  link.wake();
                }));
    link.wake();
  }

  private final class Meter extends ChannelInboundHandlerAdapter {
    @Override
    public void channelRead(ChannelHandlerContext context, Object read) {
      if (read instanceof ByteBuf bytes && !link.isOpen()) {
        unproven += bytes.readableBytes();
        if (unproven > Frame.MAX_HANDSHAKE_BYTES) {
          bytes.release();
          link.close("the handshake has more than " + Frame.MAX_HANDSHAKE_BYTES + " bytes");
          return;
        }
      }
      context.fireChannelRead(read);
    }
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, WebSocketFrame frame)
      throws IOException {
    if (frame instanceof BinaryWebSocketFrame || frame instanceof ContinuationWebSocketFrame) {
      take(frame.content(), frame.isFinalFragment());
    } else if (frame instanceof PingWebSocketFrame && link.hasRoom()) {
      context.writeAndFlush(new PongWebSocketFrame(frame.content().retain()));
    } else if (frame instanceof CloseWebSocketFrame) {
      context.close();
    } else if (frame instanceof TextWebSocketFrame) {
      link.close("frames must be binary");
    }
  }

  private void take(ByteBuf content, boolean last) throws IOException {
    if (content.readableBytes() > Frame.MAX_BYTES - fragments.size()) {
      link.close("a frame has more than " + Frame.MAX_BYTES + " bytes");
    } else if (last && fragments.size() == 0) {
      link.arrive(UnsafeByteOperations.unsafeWrap(ByteBufUtil.getBytes(content)));
    } else {
      content.readBytes(fragments, content.readableBytes());
      if (last) {
        link.arrive(UnsafeByteOperations.unsafeWrap(fragments.toByteString().toByteArray()));
        fragments.reset();
      }
    }
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    link.wake();
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof ChannelInputShutdownEvent) {
      context.close();
    } else if (event instanceof IdleStateEvent idle) {
      // An end that has stopped reading hears nothing, and pings so that the other still waits.
      if (idle.state() == IdleState.WRITER_IDLE && link.hasRoom()) {
        context.writeAndFlush(new PingWebSocketFrame());
      } else if (idle.state() == IdleState.READER_IDLE && context.channel().config().isAutoRead()) {
        link.close("nothing has come for " + SILENCE_SECONDS + " s");
      }
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    EventLoops.report(context.channel(), cause);
    if (cause instanceof CorruptedWebSocketFrameException) {
      link.close(String.valueOf(cause.getMessage()));
    }
    context.close();
  }
}
