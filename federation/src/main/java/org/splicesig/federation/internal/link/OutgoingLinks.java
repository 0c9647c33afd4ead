package org.splicesig.federation.internal.link;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Throwables;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.splicesig.federation.internal.link.protocol.FrameSink;
import org.splicesig.federation.internal.link.protocol.LinkEnd;
import org.splicesig.federation.internal.run.NodeThreads;
import org.splicesig.federation.internal.store.Cluster;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.trust.LiveTrust;
import org.splicesig.federation.internal.trust.PeerActivities;
import org.splicesig.federation.internal.trust.Roster;
import org.splicesig.federation.internal.wire.PeerText;
import org.splicesig.federation.model.PeerStatus;
import org.splicesig.federation.transport.FrameChannel;
import org.splicesig.federation.transport.Transport;
import org.splicesig.federation.trust.Peer;

/**
 * Keeps one link open to each peer that has a URL, if this process has its lease, and dials again,
 * ever more slowly, if it ends.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Each attempt ends in end().
final class OutgoingLinks {
  private static final long FIRST_PAUSE = MILLISECONDS.toNanos(100);
  private static final long LONGEST_PAUSE = SECONDS.toNanos(5);

  /**
   * One peer's attempts, one at a time, so that two ends never share its outbox. All but {@code
   * link} is guarded by the enclosing object.
   */
  private final class Attempts {
    final String peer;

    /** Where the attempt under way has gone; null between attempts. */
    @Nullable String url;

    /** What that attempt was made under. */
    Cluster.@Nullable Lease lease;

    volatile @Nullable LinkRunner link;

    /** Since a link last stayed open. */
    int failures;

    /** How many have reached nobody, ever. */
    int unreached;

    long startedAt;
    long notBefore = nanos.getAsLong();

    Attempts(String peer) {
      this.peer = peer;
    }
  }

  /** Makes the end of a link, on the store that its lease fences. */
  interface Ends {
    LinkEnd open(String peer, Store fenced, FrameSink sink);
  }

  private final Transport transport;
  private final Cluster cluster;
  private final LiveTrust trust;
  private final PeerActivities activities;
  private final NodeThreads threads;
  private final LongSupplier nanos;
  private final Ends ends;
  private final Map<String, Attempts> peers = new ConcurrentHashMap<>();

  @GuardedBy("this")
  private @Nullable Roster seen;

  private volatile boolean closed;

  OutgoingLinks(
      Transport transport,
      Cluster cluster,
      LiveTrust trust,
      PeerActivities activities,
      NodeThreads threads,
      LongSupplier nanos,
      Ends ends) {
    this.transport = transport;
    this.cluster = cluster;
    this.trust = trust;
    this.activities = activities;
    this.threads = threads;
    this.nanos = nanos;
    this.ends = ends;
  }

  @SuppressWarnings("ReferenceEquality") // A change makes a new roster.
  synchronized void poll(Predicate<LinkRunner> isDue) {
    Roster roster = trust.roster();
    if (roster != seen) {
      seen = roster;
      roster.peers().peers().forEach(peer -> peers.computeIfAbsent(peer.origin(), Attempts::new));
      peers.keySet().forEach(this::hurry);
    }
    long now = nanos.getAsLong();
    for (Attempts attempts : peers.values()) {
      String url = roster.peer(attempts.peer).map(Peer::url).orElse(null);
      LinkRunner link = attempts.link;
      if (link != null && !Objects.equals(url, attempts.url)) {
        link.close("the peer has been removed, or has another URL");
      } else if (link != null && !requireNonNull(attempts.lease).isHeld()) {
        link.close(LinkJobs.MOVED);
      } else if (link != null) {
        if (isDue.test(link)) {
          link.poll(now);
        }
      } else if (url != null && attempts.url == null && now - attempts.notBefore >= 0 && !closed) {
        cluster
            .held(LinkJobs.to(attempts.peer))
            .ifPresent(lease -> start(attempts, url, lease, now));
      }
    }
  }

  private void start(Attempts attempts, String url, Cluster.Lease lease, long now) {
    int unreached = attempts.unreached;
    threads.dials().execute(() -> dial(attempts, url, unreached, lease.store()));
    attempts.url = url;
    attempts.lease = lease;
    attempts.startedAt = now;
  }

  /** Ends a peer's pause, as there is reason to think that it can be reached. */
  synchronized void hurry(String peer) {
    Attempts attempts = peers.get(peer);
    if (attempts != null) {
      attempts.notBefore = nanos.getAsLong();
    }
  }

  /** Has a peer's link look at its outbox. */
  void wake(String peer) {
    Attempts attempts = peers.get(peer);
    LinkRunner link = attempts == null ? null : attempts.link;
    if (link != null) {
      link.wake();
    }
  }

  private void dial(Attempts attempts, String url, int unreached, Store fenced) {
    CompletionStage<Void> connected;
    try {
      connected = transport.dial(url, unreached, channel -> open(attempts, channel, fenced));
    } catch (IOException | RuntimeException e) {
      connected = CompletableFuture.failedFuture(e);
    }
    connected.whenComplete(
        (unused, failure) -> {
          if (failure != null) {
            end(attempts, describe(failure));
          } else {
            requireNonNull(attempts.link).ended().thenAccept(reason -> end(attempts, reason));
          }
        });
  }

  private LinkRunner open(Attempts attempts, FrameChannel channel, Store fenced) {
    var link =
        new LinkRunner(
            channel, threads, nanos.getAsLong(), sink -> ends.open(attempts.peer, fenced, sink));
    link.opened()
        .thenRun(() -> activities.of(attempts.peer).outgoing(new PeerStatus.LinkState(true, "")));
    attempts.link = link;
    if (closed) {
      link.close(Links.SHUTTING_DOWN);
    }
    link.wake();
    return link;
  }

  private synchronized void end(Attempts attempts, String reason) {
    long now = nanos.getAsLong();
    LinkRunner link = attempts.link;
    boolean lasted =
        link != null && link.opened().isDone() && now - attempts.startedAt > LONGEST_PAUSE;
    attempts.failures = lasted ? 0 : Math.min(attempts.failures + 1, 16);
    attempts.unreached = (attempts.unreached + (link == null ? 1 : 0)) & Integer.MAX_VALUE;
    attempts.notBefore =
        now + Math.min((long) (FIRST_PAUSE * Math.pow(1.5, attempts.failures)), LONGEST_PAUSE);
    attempts.link = null;
    attempts.url = null;
    activities.of(attempts.peer).outgoing(new PeerStatus.LinkState(false, reason));
  }

  /** The cause may quote what the other side sent, and goes to the log. */
  private static String describe(Throwable failure) {
    Throwable cause = Throwables.getRootCause(failure);
    return cause instanceof TimeoutException
        ? "the peer did not answer in time"
        : PeerText.printable(
            requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName()));
  }

  void close() {
    closed = true;
    for (Attempts attempts : peers.values()) {
      LinkRunner link = attempts.link;
      if (link != null) {
        link.close(Links.SHUTTING_DOWN);
      }
    }
  }
}
