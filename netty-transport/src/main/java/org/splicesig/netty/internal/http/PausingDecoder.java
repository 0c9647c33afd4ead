package org.splicesig.netty.internal.http;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpHeadersFactory;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.util.ByteProcessor;
import java.util.List;

/**
 * A decoder that can stop between requests. Pipelined requests then wait as the bytes that they
 * came in, and nothing more is read, so they are answered in order and take no memory to speak of.
 */
final class PausingDecoder extends HttpRequestDecoder {
  static final int MAX_LINE = 4096;
  static final int MAX_HEADER_BYTES = 8192;
  static final int MAX_HEADERS = 100;

  /** The event that says that bytes wait behind the request in hand, and no more are read. */
  record Blocked() {}

  private enum State {
    OPEN,
    PAUSED,
    DISCARDING
  }

  private final Channel channel;
  private State state = State.OPEN;

  PausingDecoder(Channel channel) {
    super(
        new HttpDecoderConfig()
            .setMaxInitialLineLength(MAX_LINE)
            .setMaxHeaderSize(MAX_HEADER_BYTES)
            .setMaxChunkSize(Reply.SLICE)
            .setHeadersFactory(FewHeaders.FACTORY)
            .setTrailersFactory(FewHeaders.FACTORY));
    this.channel = channel;
  }

  void pause() {
    if (state == State.OPEN) {
      state = State.PAUSED;
    }
  }

  /** Decodes what has waited only after the loop's other connections have had their turn. */
  @SuppressWarnings("FutureReturnValueIgnored") // Failures go down the pipeline.
  void resume() {
    if (hasWaitingBytes()) {
      channel.eventLoop().schedule(this::decodeWaiting, 0, NANOSECONDS);
    } else {
      state = State.OPEN;
      channel.config().setAutoRead(true);
    }
  }

  private void decodeWaiting() {
    ChannelHandlerContext context = channel.pipeline().context(this);
    if (state != State.PAUSED || context == null) {
      return;
    }
    state = State.OPEN;
    try {
      channelRead(context, Unpooled.EMPTY_BUFFER);
    } catch (Exception e) {
      context.fireExceptionCaught(e);
    }
    channel.config().setAutoRead(!isBlocked());
  }

  /** Drops all input from now on. */
  void discard() {
    state = State.DISCARDING;
    channel.config().setAutoRead(true);
  }

  boolean hasWaitingBytes() {
    return actualReadableBytes() > 0;
  }

  private boolean isBlocked() {
    return state == State.PAUSED && hasWaitingBytes();
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out)
      throws Exception {
    if (state == State.OPEN) {
      super.decode(context, in, out);
    } else if (state == State.DISCARDING) {
      in.skipBytes(in.readableBytes());
    } else {
      // Some clients end a request with an empty line too many, which starts no other.
      int next = in.forEachByte(ByteProcessor.FIND_NON_CRLF);
      in.readerIndex(next < 0 ? in.writerIndex() : next);
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object bytes) throws Exception {
    super.channelRead(context, bytes);
    if (isBlocked()) {
      channel.config().setAutoRead(false);
      context.fireUserEventTriggered(new Blocked());
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) throws Exception {
    // A decoder that has made nothing of a read would ask for another.
    if (!isBlocked()) {
      super.channelReadComplete(context);
    }
  }

  /** Thousands of tiny fields would take twenty times their size on the heap. */
  private static final class FewHeaders extends DefaultHttpHeaders {
    static final HttpHeadersFactory FACTORY =
        new HttpHeadersFactory() {
          @Override
          public HttpHeaders newHeaders() {
            return new FewHeaders();
          }

          @Override
          public HttpHeaders newEmptyHeaders() {
            return new FewHeaders();
          }
        };

    @Override
    public HttpHeaders add(CharSequence name, Object value) {
      if (size() >= MAX_HEADERS) {
        throw new TooLongHttpHeaderException("too many fields");
      }
      return super.add(name, value);
    }
  }
}
