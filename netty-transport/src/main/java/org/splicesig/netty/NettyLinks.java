package org.splicesig.netty;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.splicesig.federation.transport.FrameChannel;
import org.splicesig.federation.transport.FrameReceiver;
import org.splicesig.federation.transport.Transport;
import org.splicesig.netty.internal.failure.FatalErrors;
import org.splicesig.netty.internal.failure.NettyVersion;
import org.splicesig.netty.internal.http.Application;
import org.splicesig.netty.internal.http.HttpLimits;
import org.splicesig.netty.internal.http.HttpServer;
import org.splicesig.netty.internal.http.MemoryBudget;
import org.splicesig.netty.internal.http.Problem;
import org.splicesig.netty.internal.http.ServedHosts;
import org.splicesig.netty.internal.http.ServerTls;
import org.splicesig.netty.internal.http.Workers;
import org.splicesig.netty.internal.outbound.Connector;
import org.splicesig.netty.internal.outbound.ProxyRules;
import org.splicesig.netty.internal.websocket.WebSocketTransport;
import org.splicesig.spi.NodeUrl;

/**
 * Carries a node's links over WebSocket, on a port of its own that serves nothing else.
 *
 * <pre>{@code
 * NettyLinks links = NettyLinks.on(new InetSocketAddress(8448)).tls(chain, key);
 * Node node = Node.builder("a.example", signingKey).store(file).transport(links).start();
 * }</pre>
 *
 * <p>Only TLS protects messages and acknowledgements on their way, so beyond loopback it neither
 * listens nor dials without it. Set it up on one thread, before the node starts.
 */
public final class NettyLinks implements Transport {
  /** A connection only asks to become a link, so it may hold little, and not for long. */
  private static final HttpLimits LIMITS =
      new HttpLimits(1024, 0, Duration.ofSeconds(30), Duration.ofSeconds(30));

  private record Running(WebSocketTransport links, Workers workers, HttpServer server) {}

  private final InetSocketAddress address;
  private final FatalErrors errors = new FatalErrors();
  private @Nullable ServerTls tls;
  private Optional<Path> authorities = Optional.empty();
  private List<String> proxyHosts = List.of();
  private ProxyRules proxies = ProxyRules.USUAL;
  private boolean plainHttp;
  private volatile @Nullable Running running;

  private NettyLinks(InetSocketAddress address) {
    this.address = address;
  }

  /** Returns links that will listen at {@code address}. Port 0 takes a free one. */
  public static NettyLinks on(InetSocketAddress address) {
    NettyVersion.require();
    checkArgument(!address.isUnresolved(), "cannot listen on %s: unknown host", address);
    return new NettyLinks(address);
  }

  /** Listens with TLS, from PEM files: the chain, and its key, not encrypted. */
  public NettyLinks tls(Path certificate, Path key) throws IOException {
    tls = new ServerTls(certificate, key);
    return this;
  }

  /** Reads those files again, for new connections. If they cannot be used, the old ones stay. */
  public void renewCertificate() throws IOException {
    requireNonNull(tls, "these links have no certificate").reload();
  }

  /** Takes the authorities for peers' certificates from a PEM file, in place of the system's. */
  public NettyLinks trust(Path authorities) {
    this.authorities = Optional.of(authorities);
    return this;
  }

  /** Names the hosts that a proxy on this machine, which holds the TLS, passes on over loopback. */
  public NettyLinks behindProxy(String... hosts) {
    proxyHosts = Stream.of(hosts).map(NodeUrl::asciiHost).toList();
    return this;
  }

  /**
   * Dials through an HTTP proxy, in place of any that the variables {@code HTTPS_PROXY}, {@code
   * HTTP_PROXY} and {@code NO_PROXY} choose.
   *
   * @param proxy {@code http://host:port}; a {@code user:password@} in it is sent as basic
   *     authentication, and is in no log or status
   * @param except the hosts to dial directly, besides loopback: each a name and all under it, an
   *     address, a range such as {@code 10.0.0.0/8}, or {@code *}
   */
  public NettyLinks dialThrough(URI proxy, String... except) {
    proxies = ProxyRules.through(proxy, except);
    return this;
  }

  /** Listens and dials without TLS beyond loopback too, for a network that is private already. */
  public NettyLinks allowPlainHttp() {
    plainHttp = true;
    return this;
  }

  /** Returns where it listens, once the node has started, with the port that the system chose. */
  public URI uri() {
    int port = started().server().address().getPort();
    return URI.create(
        (tls == null ? "http://" : "https://")
            + HostAndPort.fromParts(address.getHostString(), port));
  }

  private Running started() {
    return requireNonNull(running, "the node has not started");
  }

  @Override
  public void listen(Function<FrameChannel, FrameReceiver> onOpen, Consumer<Error> onError)
      throws IOException {
    checkState(running == null, "these links belong to another node");
    if (tls == null && !plainHttp && !address.getAddress().isLoopbackAddress()) {
      throw new IOException(address + " is beyond loopback, so it needs tls() or allowPlainHttp()");
    }
    errors.alsoTell(onError);
    var links =
        new WebSocketTransport(
            Connector.toPeers(authorities, plainHttp, proxies, System.getenv()), errors);
    links.listen(onOpen, onError);
    var workers = new Workers("splicesig-worker", 2, 0, errors);
    var hosts = new ServedHosts(address.getHostString(), proxyHosts);
    Application application =
        head -> {
          if (!head.uri().equals(WebSocketTransport.PATH)) {
            throw new Problem(404, "this port serves only " + WebSocketTransport.PATH);
          }
          return links.admit(head);
        };
    try {
      var memory = new MemoryBudget(1 << 20);
      var server =
          new HttpServer(address, tls, hosts, LIMITS, memory, workers, errors, application);
      running = new Running(links, workers, server);
    } catch (IOException e) {
      links.close();
      workers.close();
      throw e;
    }
  }

  @Override
  public CompletionStage<Void> dial(
      String url, int failures, Function<FrameChannel, FrameReceiver> onOpen) throws IOException {
    return started().links().dial(url, failures, onOpen);
  }

  @Override
  public synchronized void close() {
    Running parts = running;
    running = null;
    if (parts != null) {
      parts.server().close();
      parts.links().close();
      parts.workers().close();
    }
  }
}
