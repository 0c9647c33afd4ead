package org.splicesig.netty.internal.outbound;

import io.netty.channel.Channel;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.IOException;

/** Asks a proxy with {@code CONNECT} to carry the connection's bytes to the server. */
final class TunnelRequest extends OutboundRequest<Channel> {
  private final HttpProxy proxy;

  TunnelRequest(Way way, HttpProxy proxy) {
    super(way);
    this.proxy = proxy;
  }

  @Override
  protected boolean needsTunnel() {
    return false;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel.
  protected void send(Channel channel) {
    String target = way.url().host() + ":" + Way.port(way.url());
    var request = new DefaultFullHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.CONNECT, target);
    request.headers().set(HttpHeaderNames.HOST, target).set(HttpHeaderNames.USER_AGENT, USER_AGENT);
    proxy.authorize(request.headers());
    channel.writeAndFlush(request);
  }

  @Override
  protected void accept(HttpResponse head) throws IOException {
    // A proxy that wants a login in a browser says 200, and sends the form.
    if (head.status().code() != 200
        || (Way.isPage(head) && HttpUtil.getContentLength(head, -1L) != 0)) {
      throw way.answeredBy(proxy.toString(), head);
    }
  }

  /** Completes later, since the codec that has to make room is still on the stack. */
  @Override
  protected void receive(Channel channel, HttpResponse head, HttpContent part) {
    if (part instanceof LastHttpContent) {
      channel.eventLoop().execute(() -> result.complete(channel));
    }
  }
}
