package org.splicesig.netty.internal.websocket;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.CharMatcher;
import com.google.common.base.Suppliers;
import com.google.common.cache.CacheBuilder;
import com.google.common.net.InetAddresses;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.websocketx.WebSocketClientHandshaker;
import io.netty.handler.codec.http.websocketx.WebSocketClientHandshakerFactory;
import io.netty.handler.codec.http.websocketx.WebSocketVersion;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.splicesig.federation.transport.Transport;
import org.splicesig.netty.internal.failure.EventLoops;
import org.splicesig.netty.internal.failure.FatalErrors;
import org.splicesig.netty.internal.files.TextFiles;
import org.splicesig.netty.internal.http.Workers;
import org.splicesig.spi.NodeUrl;

/**
 * Opens WebSockets to peers, with one event loop and a few threads for lookups however many peers
 * there are. It follows no redirect, and uses no proxy.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to the caller's future.
final class WebSocketDialler {
  static final String PATH = "/federation/v1";

  private static final int CONNECT_SECONDS = 10;
  private static final int MAX_REFUSAL_BYTES = 8192;

  private static final int LOOKUP_THREADS = 4;

  /** Finds a host's addresses. It may block. */
  interface Resolver {
    InetAddress[] resolve(String host) throws UnknownHostException;
  }

  private final EventLoopGroup loop;
  private final Resolver resolver;
  private final Workers lookups;
  private final FatalErrors errors;

  /** Hosts whose last lookup failed, which is when a lookup is slow. */
  private final Set<String> failing =
      Collections.newSetFromMap(
          CacheBuilder.newBuilder()
              .expireAfterWrite(Duration.ofDays(1))
              .<String, Boolean>build()
              .asMap());

  private final boolean allowPlainHttp;
  private final Supplier<SslContext> tls;

  WebSocketDialler(
      Optional<Path> authorities, boolean allowPlainHttp, Resolver resolver, FatalErrors errors)
      throws IOException {
    this.resolver = resolver;
    this.errors = errors;
    this.allowPlainHttp = allowPlainHttp;
    if (authorities.isPresent()) {
      SslContext trusting = trusting(authorities.get());
      tls = () -> trusting;
    } else {
      tls = Suppliers.memoize(WebSocketDialler::trustingTheSystem);
    }
    loop = new EventLoops(1, "splicesig-dial", errors);
    lookups = new Workers("splicesig-lookup", LOOKUP_THREADS - 1, 0, errors);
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

  /**
   * Starts to connect, and does not block. Hosts that fail to be found take turns with the rest as
   * one client, so they cannot hold every thread. An address needs no turn.
   *
   * @param turn picks among the host's addresses, so that one which is dead is not tried for ever
   * @param onOpen called on the event loop, before any frame is read
   */
  CompletableFuture<Void> connect(String url, int turn, Consumer<Channel> onOpen) {
    NodeUrl base = NodeUrl.parse(url);
    CompletableFuture<Void> opened =
        addresses(base.host())
            .thenCompose(addresses -> connect(base, addresses[turn % addresses.length], onOpen));
    errors.watch(opened);
    return opened;
  }

  private CompletableFuture<InetAddress[]> addresses(String host) {
    if (InetAddresses.isUriInetAddress(host)) {
      return CompletableFuture.completedFuture(
          new InetAddress[] {InetAddresses.forUriString(host)});
    }
    String client = failing.contains(host) ? "failing" : "others";
    return CompletableFuture.supplyAsync(
        () -> lookUp(host), work -> lookups.start(client, 0, work));
  }

  private InetAddress[] lookUp(String host) {
    if (loop.isShuttingDown()) {
      throw new RejectedExecutionException("the transport is closed");
    }
    try {
      InetAddress[] addresses = resolver.resolve(host);
      failing.remove(host);
      return addresses;
    } catch (UnknownHostException e) {
      failing.add(host);
      throw new UncheckedIOException(e);
    }
  }

  private CompletableFuture<Void> connect(
      NodeUrl base, InetAddress address, Consumer<Channel> onOpen) {
    boolean secure = base.secure();
    int port = base.port() >= 0 ? base.port() : secure ? 443 : 80;
    if (!secure && !address.isLoopbackAddress() && !allowPlainHttp) {
      return CompletableFuture.failedFuture(
          new IOException("beyond loopback a link needs https, or federation.allow_plain_http"));
    }
    var upgrade = new Upgrade(base, onOpen);
    SslContext context = secure ? tls.get() : null;
    String host = CharMatcher.anyOf("[]").trimFrom(base.host());
    ChannelFuture connecting =
        new Bootstrap()
            .group(loop)
            .channel(NioSocketChannel.class)
            .handler(
                new ChannelInitializer<SocketChannel>() {
                  @Override
                  protected void initChannel(SocketChannel channel) {
                    if (context != null) {
                      channel.pipeline().addLast(context.newHandler(channel.alloc(), host, port));
                    }
                    channel
                        .pipeline()
                        .addLast(
                            new HttpClientCodec(),
                            new HttpObjectAggregator(MAX_REFUSAL_BYTES),
                            upgrade);
                  }
                })
            .connect(address, port);
    connecting.addListener(
        done -> {
          if (!done.isSuccess()) {
            upgrade.opened.completeExceptionally(done.cause());
          }
        });
    return upgrade
        .opened
        .orTimeout(CONNECT_SECONDS, SECONDS)
        .whenComplete(
            (unused, failure) -> {
              if (failure != null) {
                connecting.channel().close();
              }
            });
  }

  private static final class Upgrade extends SimpleChannelInboundHandler<FullHttpResponse> {
    final CompletableFuture<Void> opened = new CompletableFuture<>();
    private final WebSocketClientHandshaker handshaker;
    private final Consumer<Channel> onOpen;

    Upgrade(NodeUrl base, Consumer<Channel> onOpen) {
      this.onOpen = onOpen;
      String path = base.path().endsWith(PATH) ? base.path() : base.path() + PATH;
      // Netty would take these from the URI, which finds no host in a name with an underscore.
      var headers =
          new DefaultHttpHeaders()
              .add(HttpHeaderNames.HOST, base.authority())
              .add(
                  HttpHeaderNames.ORIGIN,
                  (base.secure() ? "https://" : "http://") + base.authority());
      handshaker =
          WebSocketClientHandshakerFactory.newHandshaker(
              URI.create((base.secure() ? "wss://" : "ws://") + base.authority() + path),
              WebSocketVersion.V13,
              null,
              false,
              headers,
              Transport.MAX_FRAME_BYTES);
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
      handshaker.handshake(context.channel());
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpResponse response)
        throws IOException {
      int status = response.status().code();
      if (status != 101) {
        throw new IOException(
            "the answer was HTTP "
                + status
                + switch (status) {
                  case 403 -> "; the peer may want https";
                  case 421 -> "; the peer must list this URL's host under hosts in its settings";
                  default -> ", not a WebSocket";
                });
      }
      handshaker.finishHandshake(context.channel(), response);
      context.pipeline().remove(this);
      onOpen.accept(context.channel());
      opened.complete(null);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      opened.completeExceptionally(new IOException("the connection was closed"));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      opened.completeExceptionally(cause);
    }
  }

  void close() {
    lookups.close();
    // A loop that shuts down closes its channels before it runs its tasks, which hold the goodbyes.
    loop.submit(() -> {}).awaitUninterruptibly();
    loop.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly();
  }
}
