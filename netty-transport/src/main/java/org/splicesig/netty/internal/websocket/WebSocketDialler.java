package org.splicesig.netty.internal.websocket;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.cache.CacheBuilder;
import com.google.common.net.InetAddresses;
import io.netty.channel.Channel;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.splicesig.netty.internal.failure.EventLoops;
import org.splicesig.netty.internal.failure.FatalErrors;
import org.splicesig.netty.internal.http.Workers;
import org.splicesig.netty.internal.outbound.Connector;
import org.splicesig.netty.internal.outbound.Way;

/**
 * Opens WebSockets to peers, with one event loop and a few threads for lookups however many peers
 * there are. It follows no redirect.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to the caller's future.
final class WebSocketDialler {
  static final String PATH = "/federation/v1";

  private static final Duration TIMEOUT = Duration.ofSeconds(10);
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

  private final Connector connector;

  WebSocketDialler(Connector connector, Resolver resolver, FatalErrors errors) {
    this.connector = connector;
    this.resolver = resolver;
    this.errors = errors;
    loop = new EventLoops(1, "splicesig-dial", errors);
    lookups = new Workers("splicesig-lookup", LOOKUP_THREADS - 1, 0, errors);
  }

  /**
   * Starts to connect, and does not block. Hosts that fail to be found take turns with the rest as
   * one client, so they cannot hold every thread. An address needs no turn.
   *
   * @param turn picks among the host's addresses, so that one which is dead is not tried for ever
   * @param onOpen called on the event loop, before any frame is read
   */
  CompletableFuture<Void> connect(String url, int turn, Consumer<Channel> onOpen) {
    Way way;
    try {
      way = connector.wayTo("the peer", WebSocketTransport.gatewayAt(url));
    } catch (IOException e) {
      return CompletableFuture.failedFuture(e);
    }
    CompletableFuture<Void> opened =
        addresses(way)
            .thenCompose(
                addresses ->
                    connector.start(
                        new UpgradeRequest(way, onOpen),
                        loop,
                        addresses[turn % addresses.length],
                        TIMEOUT));
    errors.watch(opened);
    return opened;
  }

  private CompletableFuture<InetAddress[]> addresses(Way way) {
    String host = way.firstHop().host();
    if (InetAddresses.isUriInetAddress(host)) {
      return CompletableFuture.completedFuture(
          new InetAddress[] {InetAddresses.forUriString(host)});
    }
    String client = failing.contains(host) ? "failing" : "others";
    return CompletableFuture.supplyAsync(() -> lookUp(way), work -> lookups.start(client, 0, work));
  }

  private InetAddress[] lookUp(Way way) {
    String host = way.firstHop().host();
    if (loop.isShuttingDown()) {
      throw new RejectedExecutionException("the transport is closed");
    }
    try {
      InetAddress[] addresses = resolver.resolve(host);
      failing.remove(host);
      return addresses;
    } catch (UnknownHostException e) {
      failing.add(host);
      throw new UncheckedIOException(way.proxy().isPresent() ? way.unreachable(e) : e);
    }
  }

  void close() {
    lookups.close();
    // A loop that shuts down closes its channels before it runs its tasks, which hold the goodbyes.
    loop.submit(() -> {}).awaitUninterruptibly();
    loop.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly();
  }
}
