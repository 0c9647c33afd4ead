package org.splicesig.netty.internal.outbound;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.CharMatcher;
import com.google.common.base.Suppliers;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.splicesig.netty.internal.failure.EventLoops;
import org.splicesig.netty.internal.files.TextFiles;
import org.splicesig.spi.NodeUrl;

/** Makes each request's connection: through a proxy if one is due, and with TLS for https. */
@SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to the request's result.
public final class Connector {
  private final Supplier<SslContext> tls;
  private final boolean allowPlainHttp;
  private final ProxyRules proxies;
  private final Map<String, String> environment;

  private Connector(
      Supplier<SslContext> tls,
      boolean allowPlainHttp,
      ProxyRules proxies,
      Map<String, String> environment) {
    this.tls = tls;
    this.allowPlainHttp = allowPlainHttp;
    this.proxies = proxies;
    this.environment = environment;
  }

  /**
   * Returns one for peers.
   *
   * @param authorities a PEM file of those for certificates, in place of the system's
   * @param environment where a proxy is looked up if none is named
   */
  public static Connector toPeers(
      Optional<Path> authorities,
      boolean allowPlainHttp,
      ProxyRules proxies,
      Map<String, String> environment)
      throws IOException {
    Supplier<SslContext> tls =
        authorities.isPresent()
            ? Suppliers.ofInstance(trusting(authorities.get()))
            : Suppliers.memoize(Connector::trustingTheSystem);
    return new Connector(tls, allowPlainHttp, proxies, environment);
  }

  /** Returns one that trusts the system's authorities, and takes any http URL too. */
  static Connector toAnybody(ProxyRules proxies, Map<String, String> environment) {
    return new Connector(
        Suppliers.memoize(Connector::trustingTheSystem),
        /* allowPlainHttp= */ true,
        proxies,
        environment);
  }

  private static SslContextBuilder client() {
    return SslContextBuilder.forClient()
        .protocols("TLSv1.3", "TLSv1.2")
        .endpointIdentificationAlgorithm("HTTPS");
  }

  private static SslContext trusting(Path authorities) throws IOException {
    try {
      return client()
          .trustManager(new ByteArrayInputStream(TextFiles.read(authorities).getBytes(UTF_8)))
          .build();
    } catch (IllegalArgumentException e) {
      throw new IOException(authorities + ": federation.trust must be PEM certificates", e);
    }
  }

  private static SslContext trustingTheSystem() {
    try {
      return client().build();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns whether it uses {@code http://} beyond loopback. */
  public boolean allowsPlainHttp() {
    return allowPlainHttp;
  }

  /** Returns the way to a URL, whose server is called {@code server} in failures. */
  public Way wayTo(String server, NodeUrl url) throws IOException {
    return new Way(server, url, proxies.to(url, environment));
  }

  /**
   * Starts a request, and does not block. If it fails, or has no result in time, its connection is
   * closed.
   *
   * @param address that of the first hop of the request's way
   */
  public <T> CompletableFuture<T> start(
      OutboundRequest<T> request, EventLoopGroup loop, InetAddress address, Duration limit) {
    Way way = request.way;
    boolean staysHere = address.isLoopbackAddress() && way.proxy().isEmpty();
    if (!way.url().secure() && !staysHere && !allowPlainHttp) {
      return CompletableFuture.failedFuture(
          new IOException("beyond loopback a link needs https, or federation.allow_plain_http"));
    }
    SslContext context = way.url().secure() ? tls.get() : null;
    Optional<TunnelRequest> tunnel =
        way.proxy()
            .filter(proxy -> request.needsTunnel())
            .map(proxy -> new TunnelRequest(way, proxy));
    var connected = new CompletableFuture<Channel>();
    CompletableFuture<Channel> ready =
        tunnel.map(it -> connected.thenCompose(channel -> open(it, channel))).orElse(connected);
    CompletableFuture<T> result = ready.thenCompose(channel -> send(request, channel, context));
    ChannelFuture connecting =
        new Bootstrap()
            .group(loop)
            .channel(NioSocketChannel.class)
            .handler(new ChannelInboundHandlerAdapter())
            .connect(address, Way.port(way.firstHop()));
    connecting.addListener(
        EventLoops.listener(
            done -> {
              if (done.isSuccess()) {
                connected.complete(done.channel());
              } else {
                connected.completeExceptionally(way.unreachable(done.cause()));
              }
            }));
    return result
        .orTimeout(limit.toMillis(), MILLISECONDS)
        .exceptionallyCompose(
            failure -> {
              connecting.channel().close();
              return CompletableFuture.failedFuture(
                  failure instanceof TimeoutException && tunnel.isPresent() && !ready.isDone()
                      ? new IOException(way.proxy().orElseThrow() + " did not answer in time")
                      : failure);
            });
  }

  private static CompletableFuture<Channel> open(TunnelRequest tunnel, Channel channel) {
    return send(tunnel, channel, null)
        .thenApply(
            opened -> {
              opened.pipeline().remove(tunnel).remove(HttpClientCodec.class);
              return opened;
            });
  }

  private static <T> CompletableFuture<T> send(
      OutboundRequest<T> request, Channel channel, @Nullable SslContext tls) {
    if (!channel.isActive()) {
      return CompletableFuture.failedFuture(request.way.closed());
    }
    if (tls != null) {
      NodeUrl url = request.way.url();
      String host = CharMatcher.anyOf("[]").trimFrom(url.host());
      channel.pipeline().addLast(tls.newHandler(channel.alloc(), host, Way.port(url)));
    }
    channel.pipeline().addLast(new HttpClientCodec(), request);
    request.send(channel);
    return request.result;
  }
}
