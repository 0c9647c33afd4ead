package org.splicesig.netty.internal.websocket;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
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
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrameDecoder;
import io.netty.handler.timeout.IdleState;
import io.netty.handler.timeout.IdleStateEvent;
import io.netty.handler.timeout.IdleStateHandler;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.function.Function;
import org.splicesig.federation.transport.FrameChannel;
import org.splicesig.federation.transport.FrameReceiver;
import org.splicesig.federation.transport.Transport;
import org.splicesig.netty.internal.failure.EventLoops;

/** One WebSocket as a node's channel: fragments, pings, and the bound on a stranger's bytes. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel.
final class WebSocketChannel implements FrameChannel {
  private static final int PING_SECONDS = 15;
  private static final int SILENCE_SECONDS = 60;
  private static final WriteBufferWaterMark WATER_MARK =
      new WriteBufferWaterMark(512 << 10, 1 << 20);

  private final Channel channel;
  private final String source;

  private WebSocketChannel(Channel channel) {
    this.channel = channel;
    source =
        channel.remoteAddress() instanceof InetSocketAddress from
            ? from.getAddress().getHostAddress()
            : "";
  }

  /**
   * Gives the node a channel whose pipeline has just got the WebSocket codec, on its event loop.
   */
  static void attach(Channel channel, Function<FrameChannel, FrameReceiver> onOpen) {
    channel.config().setWriteBufferWaterMark(WATER_MARK).setAutoRead(true);
    FrameReceiver receiver = onOpen.apply(new WebSocketChannel(channel));
    channel.closeFuture().addListener(EventLoops.listener(unused -> receiver.onClose()));
    ChannelPipeline pipeline = channel.pipeline();
    ChannelHandlerContext decoder = pipeline.context(WebSocketFrameDecoder.class);
    if (decoder != null) { // Or the channel has closed already.
      // These two count bytes, so a large frame on a slow line is neither silence nor out of sight.
      pipeline.addBefore(
          decoder.name(), null, new IdleStateHandler(SILENCE_SECONDS, PING_SECONDS, 0));
      pipeline.addBefore(decoder.name(), null, new UnprovenByteLimit(receiver));
      pipeline.addLast(new FrameHandler(receiver));
    }
  }

  @Override
  public void send(byte[] frame) {
    channel
        .writeAndFlush(new BinaryWebSocketFrame(Unpooled.wrappedBuffer(frame)))
        .addListener(
            EventLoops.listener(
                written -> {
                  if (!written.isSuccess()) {
                    channel.close();
                  }
                }));
  }

  @Override
  public boolean isWritable() {
    return channel.isWritable();
  }

  @Override
  public void setReading(boolean reading) {
    channel.config().setAutoRead(reading);
  }

  @Override
  public String source() {
    return source;
  }

  @Override
  public void close() {
    channel.writeAndFlush(new CloseWebSocketFrame(WebSocketCloseStatus.NORMAL_CLOSURE));
    channel.close();
  }

  private static final class UnprovenByteLimit extends ChannelInboundHandlerAdapter {
    private final FrameReceiver receiver;
    private long unproven;

    UnprovenByteLimit(FrameReceiver receiver) {
      this.receiver = receiver;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object read) {
      if (read instanceof ByteBuf bytes && !receiver.isProven()) {
        unproven += bytes.readableBytes();
        if (unproven > Transport.MAX_UNPROVEN_BYTES) {
          bytes.release();
          receiver.onViolation(
              "the handshake has more than " + Transport.MAX_UNPROVEN_BYTES + " bytes");
          return;
        }
      }
      context.fireChannelRead(read);
    }
  }

  private static final class FrameHandler extends SimpleChannelInboundHandler<WebSocketFrame> {
    private final FrameReceiver receiver;
    private ByteArrayOutputStream fragments = new ByteArrayOutputStream(0);

    FrameHandler(FrameReceiver receiver) {
      this.receiver = receiver;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, WebSocketFrame frame)
        throws IOException {
      if (frame instanceof BinaryWebSocketFrame || frame instanceof ContinuationWebSocketFrame) {
        take(frame.content(), frame.isFinalFragment());
      } else if (frame instanceof PingWebSocketFrame && context.channel().isWritable()) {
        context.writeAndFlush(new PongWebSocketFrame(frame.content().retain()));
      } else if (frame instanceof CloseWebSocketFrame) {
        context.close();
      } else if (frame instanceof TextWebSocketFrame) {
        receiver.onViolation("frames must be binary");
      }
    }

    private void take(ByteBuf content, boolean last) throws IOException {
      if (content.readableBytes() > Transport.MAX_FRAME_BYTES - fragments.size()) {
        receiver.onViolation("a frame has more than " + Transport.MAX_FRAME_BYTES + " bytes");
      } else if (last && fragments.size() == 0) {
        receiver.onFrame(ByteBufUtil.getBytes(content));
      } else {
        content.readBytes(fragments, content.readableBytes());
        if (last) {
          receiver.onFrame(fragments.toByteArray());
          fragments = new ByteArrayOutputStream(0); // A large buffer is not kept.
        }
      }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
      receiver.onWritable();
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
      if (event instanceof ChannelInputShutdownEvent) {
        context.close();
      } else if (event instanceof IdleStateEvent idle) {
        // An end that has stopped reading hears nothing, and pings so that the other still waits.
        if (idle.state() == IdleState.WRITER_IDLE && context.channel().isWritable()) {
          context.writeAndFlush(new PingWebSocketFrame());
        } else if (idle.state() == IdleState.READER_IDLE
            && context.channel().config().isAutoRead()) {
          receiver.onViolation("nothing has come for " + SILENCE_SECONDS + " s");
        }
      }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      EventLoops.report(context.channel(), cause);
      if (cause instanceof CorruptedWebSocketFrameException) {
        receiver.onViolation(String.valueOf(cause.getMessage()));
      }
      context.close();
    }
  }
}
