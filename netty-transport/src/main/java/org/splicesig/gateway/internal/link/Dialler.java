package org.splicesig.gateway.internal.link;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Throwables;
import io.netty.channel.Channel;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.splicesig.gateway.internal.directory.Peer;
import org.splicesig.gateway.internal.failure.FatalErrors;
import org.splicesig.gateway.internal.federation.PeerState;
import org.splicesig.gateway.internal.federation.Roster;
import org.splicesig.gateway.internal.federation.Services;
import org.splicesig.gateway.internal.federation.StoredOutlet;
import org.splicesig.gateway.internal.protocol.Credentials;
import org.splicesig.gateway.internal.protocol.PeerText;
import org.splicesig.gateway.internal.protocol.SendingEnd;

/**
 * Keeps one link open to each peer that has a URL, and tries again, ever more slowly, if it ends.
 */
public final class Dialler {
  private static final long FIRST_PAUSE = MILLISECONDS.toNanos(100);
  private static final long LONGEST_PAUSE = SECONDS.toNanos(5);

  /** One peer's attempts, one at a time, so that two ends never share its outbox. */
  private final class Route {
    final String peer;
    @Nullable String url;
    volatile @Nullable Link link;
    int failures;
    int turn;
    long startedAt;
    long notBefore = nanos.getAsLong();

    Route(String peer) {
      this.peer = peer;
    }
  }

  private final Services services;
  private final Credentials credentials;
  private final Executor threads;
  private final LongSupplier nanos;
  private final Connector connector;
  private final FatalErrors errors;
  private final Map<String, Route> routes = new ConcurrentHashMap<>();
  private @Nullable Roster seen;

  public Dialler(
      Services services,
      Credentials credentials,
      Executor threads,
      LongSupplier nanos,
      FatalErrors errors)
      throws IOException {
    this.services = services;
    this.credentials = credentials;
    this.threads = threads;
    this.nanos = nanos;
    connector = new Connector(services.settings, errors);
    this.errors = errors;
  }

  /** Dials whoever is due, and has each link take a step. To be called a few times a second. */
  @SuppressWarnings("ReferenceEquality") // A change makes a new roster.
  public synchronized void poll() {
    Roster roster = services.host.roster();
    if (roster != seen) {
      seen = roster;
      roster.peers().peers().forEach(peer -> routes.computeIfAbsent(peer.origin(), Route::new));
      routes.keySet().forEach(this::hurry);
    }
    for (Route route : routes.values()) {
      String url = roster.peer(route.peer).map(Peer::url).orElse(null);
      Link link = route.link;
      if (link != null && !Objects.equals(url, route.url)) {
        link.close("the peer has been removed, or has another URL");
      } else if (link != null) {
        link.wake();
      } else if (url != null && route.url == null && nanos.getAsLong() - route.notBefore >= 0) {
        int turn = route.turn;
        threads.execute(() -> dial(route, url, turn));
        // Only once a thread has it, since nothing but the attempt's end clears this.
        route.url = url;
        route.startedAt = nanos.getAsLong();
      }
    }
  }

  /** Ends a peer's pause, as there is reason to think that it can be reached. */
  public synchronized void hurry(String peer) {
    Route route = routes.get(peer);
    if (route != null) {
      route.notBefore = nanos.getAsLong();
    }
  }

  /** Has a peer's link look at its outbox. */
  public void wake(String peer) {
    Route route = routes.get(peer);
    Link link = route == null ? null : route.link;
    if (link != null) {
      link.wake();
    }
  }

  private void dial(Route route, String url, int turn) {
    CompletableFuture<Link> connected;
    try {
      connected = connector.connect(url, turn, channel -> open(route, channel));
    } catch (IOException | RuntimeException e) {
      connected = CompletableFuture.failedFuture(e);
    }
    errors.watch(
        connected.whenComplete(
            (link, failure) -> {
              if (failure != null) {
                end(route, describe(failure), /* reached= */ false);
              } else {
                errors.watch(
                    link.ended().thenAccept(reason -> end(route, reason, /* reached= */ true)));
              }
            }));
  }

  private Link open(Route route, Channel channel) {
    var outlet = new StoredOutlet(services, route.peer);
    var link =
        new Link(channel, threads, line -> new SendingEnd(credentials, route.peer, outlet, line));
    errors.watch(
        link.opened()
            .thenRun(() -> services.state(route.peer).outgoing(new PeerState.LinkState(true, ""))));
    route.link = link;
    Socket.attach(channel, link);
    return link;
  }

  private synchronized void end(Route route, String reason, boolean reached) {
    long now = nanos.getAsLong();
    Link link = route.link;
    boolean lasted =
        link != null && link.opened().isDone() && now - route.startedAt > LONGEST_PAUSE;
    route.failures = lasted ? 0 : Math.min(route.failures + 1, 16);
    route.turn = (route.turn + (reached ? 0 : 1)) & Integer.MAX_VALUE;
    route.notBefore =
        now + Math.min((long) (FIRST_PAUSE * Math.pow(1.5, route.failures)), LONGEST_PAUSE);
    route.link = null;
    route.url = null;
    services.state(route.peer).outgoing(new PeerState.LinkState(false, reason));
  }

  /** The cause may quote what the other side sent, and goes to the log. */
  private static String describe(Throwable failure) {
    Throwable cause = Throwables.getRootCause(failure);
    return cause instanceof TimeoutException
        ? "the peer did not answer in time"
        : PeerText.printable(
            requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName()));
  }

  public void close() {
    for (Route route : routes.values()) {
      Link link = route.link;
      if (link != null) {
        link.close("the gateway is shutting down");
      }
    }
    connector.close();
  }
}
