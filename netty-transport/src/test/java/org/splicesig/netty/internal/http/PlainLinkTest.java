package org.splicesig.netty.internal.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.ssl.SslHandler;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.splicesig.netty.internal.failure.FatalErrors;
import org.splicesig.netty.internal.outbound.Connector;
import org.splicesig.netty.internal.outbound.ProxyRules;
import org.splicesig.netty.internal.websocket.WebSocketTransport;

/** Who may open a link without TLS. The channel is in memory, and its address is only a label. */
class PlainLinkTest {
  @ParameterizedTest
  @CsvSource({
    "127.0.0.1,   false, false, true",
    "::1,         false, false, true",
    "192.0.2.1,   false, false, false",
    "2001:db8::1, false, false, false",
    "10.0.0.1,    false, false, false",
    "192.0.2.1,   true,  false, true",
    "192.0.2.1,   false, true,  true"
  })
  void beyondLoopbackALinkNeedsTlsOrTheSetting(
      String from, boolean tls, boolean allowPlain, boolean accepted) throws Exception {

    var channel =
        new EmbeddedChannel() {
          @Override
          protected SocketAddress remoteAddress0() {
            return new InetSocketAddress(InetAddresses.forString(from), 50_000);
          }
        };
    if (tls) {
      SSLEngine engine = SSLContext.getDefault().createSSLEngine();
      engine.setUseClientMode(false);
      channel.pipeline().addLast(new SslHandler(engine));
    }
    var head =
        new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.GET, WebSocketTransport.PATH);
    head.headers()
        .add("upgrade", "websocket")
        .add("connection", "upgrade")
        .add("sec-websocket-version", "13")
        .add("sec-websocket-key", "AAAAAAAAAAAAAAAAAAAAAA==")
        .add("x-forwarded-for", "127.0.0.1");
    Application.Handler handler;
    try (var links =
        new WebSocketTransport(
            Connector.toPeers(Optional.empty(), allowPlain, ProxyRules.USUAL, Map.of()),
            new FatalErrors())) {
      handler = links.admit(head);
    }

    Reply reply;
    try {
      reply = handler.handle(new Call(channel, null, null, null)).toCompletableFuture().join();
    } catch (Problem refusal) {
      assertThat(refusal).hasMessageContaining("needs TLS");
      reply = refusal.reply();
    }

    assertThat(reply.status()).isEqualTo(accepted ? 101 : 403);
    assertThat(reply.sequel() instanceof Reply.Takeover).isEqualTo(accepted);
  }
}
