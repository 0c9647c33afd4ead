package org.splicesig.gateway.internal.link;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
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
import java.net.InetSocketAddress;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.splicesig.gateway.internal.failure.EventLoops;
import org.splicesig.gateway.internal.federation.PeerState;
import org.splicesig.gateway.internal.federation.Services;
import org.splicesig.gateway.internal.federation.StoredInlet;
import org.splicesig.gateway.internal.http.Application;
import org.splicesig.gateway.internal.http.Problem;
import org.splicesig.gateway.internal.http.Reply;
import org.splicesig.gateway.internal.protocol.Credentials;
import org.splicesig.gateway.internal.protocol.Frame;
import org.splicesig.gateway.internal.protocol.Inlet;
import org.splicesig.gateway.internal.protocol.ReceivingEnd;

/** {@code GET /federation/v1}: the links that peers dial. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel.
public final class Acceptor {
  public static final String PATH = "/federation/v1";

  /**
   * Past this many links that have proved nothing, the oldest of the address with the most makes
   * room.
   */
  private static final int MAX_UNPROVEN = 32;

  private final Services services;
  private final Credentials credentials;
  private final Executor threads;
  private final Consumer<String> onProven;
  private final Map<Link, InetAddress> unproven = new LinkedHashMap<>();
  private final Map<String, Link> proven = new HashMap<>();

  /** Makes one that tells {@code onProven} of each peer that has shown itself to be up. */
  public Acceptor(
      Services services, Credentials credentials, Executor threads, Consumer<String> onProven) {
    this.services = services;
    this.credentials = credentials;
    this.threads = threads;
    this.onProven = onProven;
  }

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
      if (!call.isPrivate() && !services.settings.allowPlainHttp()) {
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
    var config = WebSocketDecoderConfig.newBuilder().maxFramePayloadLength(Frame.MAX_BYTES).build();
    new WebSocketServerHandshaker13(PATH, null, config).handshake(channel, request);
    var self = new AtomicReference<Link>();
    Inlet.Door door = StoredInlet.door(services, peer -> prove(peer, requireNonNull(self.get())));
    var link = new Link(channel, threads, line -> new ReceivingEnd(credentials, door, line));
    self.set(link);
    synchronized (this) {
      if (unproven.size() >= MAX_UNPROVEN) {
        Multiset<InetAddress> addresses = HashMultiset.create(unproven.values());
        Link oldest =
            Collections.max(
                unproven.keySet(),
                Comparator.comparingInt(it -> addresses.count(unproven.get(it))));
        unproven.remove(oldest);
        oldest.close("too many handshakes are under way");
      }
      unproven.put(link, ((InetSocketAddress) channel.remoteAddress()).getAddress());
    }
    EventLoops.watch(channel, link.ended().thenAccept(reason -> forget(link, reason)));
    Socket.attach(channel, link);
  }

  /**
   * A peer's new link replaces its old, which may be dead. Should the old still store something, no
   * harm comes: each link carries an unbroken run from a frame that was stored.
   */
  private void prove(String peer, Link link) {
    synchronized (this) {
      unproven.remove(link);
      Link old = proven.put(peer, link);
      if (old != null) {
        old.close("a newer link has replaced this one");
      }
      services.state(peer).incoming(new PeerState.LinkState(true, ""));
    }
    onProven.accept(peer);
  }

  private synchronized void forget(Link link, String reason) {
    unproven.remove(link);
    for (String peer : List.copyOf(proven.keySet())) {
      if (proven.remove(peer, link)) {
        services.state(peer).incoming(new PeerState.LinkState(false, reason));
      }
    }
  }

  /** Has each link look again at its keys and its room. To be called a few times a second. */
  public synchronized void poll() {
    proven.values().forEach(Link::wake);
  }

  public synchronized void close() {
    Stream.concat(unproven.keySet().stream(), proven.values().stream())
        .toList()
        .forEach(link -> link.close("the gateway is shutting down"));
  }
}
