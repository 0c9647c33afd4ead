package org.splicesig.netty.internal.websocket;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.websocketx.WebSocketClientHandshaker;
import io.netty.handler.codec.http.websocketx.WebSocketClientHandshakerFactory;
import io.netty.handler.codec.http.websocketx.WebSocketHandshakeException;
import io.netty.handler.codec.http.websocketx.WebSocketVersion;
import java.io.IOException;
import java.net.URI;
import java.util.function.Consumer;
import org.splicesig.federation.transport.Transport;
import org.splicesig.netty.internal.outbound.OutboundRequest;
import org.splicesig.netty.internal.outbound.Way;
import org.splicesig.spi.NodeUrl;

/** Asks a peer to turn a new connection into a WebSocket. */
final class UpgradeRequest extends OutboundRequest<Void> {
  private final WebSocketClientHandshaker handshaker;
  private final Consumer<Channel> onOpen;

  UpgradeRequest(Way way, Consumer<Channel> onOpen) {
    super(way);
    this.onOpen = onOpen;
    NodeUrl base = way.url();
    // Netty would take the first two from the URI, which finds no host in a name with an
    // underscore.
    var headers =
        new DefaultHttpHeaders()
            .add(HttpHeaderNames.HOST, base.authority())
            .add(
                HttpHeaderNames.ORIGIN, (base.secure() ? "https://" : "http://") + base.authority())
            .add(HttpHeaderNames.USER_AGENT, USER_AGENT);
    handshaker =
        WebSocketClientHandshakerFactory.newHandshaker(
            URI.create(
                (base.secure() ? "wss://" : "ws://")
                    + base.authority()
                    + base.path()
                    + WebSocketDialler.PATH),
            WebSocketVersion.V13,
            null,
            false,
            headers,
            Transport.MAX_FRAME_BYTES);
  }

  @Override
  protected boolean needsTunnel() {
    return true;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel.
  protected void send(Channel channel) {
    handshaker.handshake(channel);
  }

  @Override
  protected void accept(HttpResponse head) throws IOException {
    int status = head.status().code();
    if (Way.isProblem(head)) {
      throw Way.refused(
          status,
          switch (status) {
            case 403 -> "; the peer may want https";
            case 426 -> "; a proxy on the way must pass the headers Upgrade and Connection on";
            default -> ", not a WebSocket";
          });
    }
    if (status != 101) {
      throw way.answeredByAnother(head);
    }
  }

  @Override
  protected void receive(Channel channel, HttpResponse head, HttpContent part) throws IOException {
    var whole =
        new DefaultFullHttpResponse(head.protocolVersion(), head.status(), Unpooled.EMPTY_BUFFER);
    whole.headers().set(head.headers());
    try {
      handshaker.finishHandshake(channel, whole);
    } catch (WebSocketHandshakeException quotesAHeader) {
      throw way.answeredByAnother(head);
    }
    channel.pipeline().remove(this);
    try {
      onOpen.accept(channel);
      result.complete(null);
    } catch (RuntimeException | Error e) {
      result.completeExceptionally(e);
    }
  }
}
