package org.splicesig.netty.internal.websocket;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.websocketx.WebSocketDecoderConfig;
import io.netty.handler.codec.http.websocketx.WebSocketServerHandshaker13;
import java.net.InetAddress;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.splicesig.federation.transport.FrameChannel;
import org.splicesig.federation.transport.FrameReceiver;
import org.splicesig.federation.transport.Transport;
import org.splicesig.netty.internal.failure.FatalErrors;
import org.splicesig.netty.internal.http.Application;
import org.splicesig.netty.internal.http.Problem;
import org.splicesig.netty.internal.http.Reply;
import org.splicesig.netty.internal.outbound.Connector;
import org.splicesig.spi.NodeUrl;

/** Dials peers, and turns the requests that a listener passes it into channels. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel.
public final class WebSocketTransport implements Transport {
  public static final String PATH = WebSocketDialler.PATH;

  private final WebSocketDialler dialler;
  private final boolean allowPlainHttp;
  private volatile @Nullable Function<FrameChannel, FrameReceiver> onAccept;

  public WebSocketTransport(Connector connector, FatalErrors errors) {
    allowPlainHttp = connector.allowsPlainHttp();
    dialler = new WebSocketDialler(connector, InetAddress::getAllByName, errors);
  }

  /** Reads a peer's URL, which may or may not end with {@link #PATH}, and leaves that off. */
  public static NodeUrl gatewayAt(String url) {
    NodeUrl given = NodeUrl.parse(url);
    return new NodeUrl(
        given.secure(), given.host(), given.port(), given.path().replaceFirst(PATH + "$", ""));
  }

  /** Its errors go to whoever made it, who has the listener too. */
  @Override
  public void listen(Function<FrameChannel, FrameReceiver> onOpen, Consumer<Error> onError) {
    onAccept = onOpen;
  }

  /** Judges a request for {@link #PATH}. */
  public Application.Handler admit(HttpRequest head) {
    HttpHeaders headers = head.headers();
    if (!head.method().equals(HttpMethod.GET)
        || !headers.containsValue(HttpHeaderNames.UPGRADE, HttpHeaderValues.WEBSOCKET, true)
        || !headers.containsValue(HttpHeaderNames.CONNECTION, HttpHeaderValues.UPGRADE, true)
        || !headers.contains(HttpHeaderNames.SEC_WEBSOCKET_VERSION, "13", true)
        || !headers.contains(HttpHeaderNames.SEC_WEBSOCKET_KEY)) {
      throw new Problem(
          426,
          PATH + " is a WebSocket for other gateways",
          Map.of("upgrade", "websocket", "sec-websocket-version", "13"));
    }
    return call -> {
      if (!call.isPrivate() && !allowPlainHttp) {
        throw new Problem(403, "beyond loopback a link needs TLS, or federation.allow_plain_http");
      }
      return CompletableFuture.completedFuture(Reply.takeover(channel -> accept(channel, head)));
    };
  }

  private void accept(Channel channel, HttpRequest head) {
    var request =
        new DefaultFullHttpRequest(
            head.protocolVersion(),
            head.method(),
            PATH,
            Unpooled.EMPTY_BUFFER,
            head.headers(),
            EmptyHttpHeaders.INSTANCE);
    var config = WebSocketDecoderConfig.newBuilder().maxFramePayloadLength(MAX_FRAME_BYTES).build();
    new WebSocketServerHandshaker13(PATH, null, config).handshake(channel, request);
    WebSocketChannel.attach(channel, requireNonNull(onAccept));
  }

  @Override
  public CompletionStage<Void> dial(
      String url, int failures, Function<FrameChannel, FrameReceiver> onOpen) {
    return dialler.connect(url, failures, channel -> WebSocketChannel.attach(channel, onOpen));
  }

  @Override
  public void close() {
    dialler.close();
  }
}
