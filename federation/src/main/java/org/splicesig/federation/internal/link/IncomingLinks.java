package org.splicesig.federation.internal.link;

import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.splicesig.federation.internal.link.protocol.FrameSink;
import org.splicesig.federation.internal.link.protocol.LinkEnd;
import org.splicesig.federation.internal.run.NodeThreads;
import org.splicesig.federation.internal.store.Cluster;
import org.splicesig.federation.internal.trust.PeerActivities;
import org.splicesig.federation.model.PeerStatus;
import org.splicesig.federation.transport.FrameChannel;
import org.splicesig.federation.transport.FrameReceiver;

/** The links that others dial: a few that have proved nothing yet, and one for each peer. */
@SuppressWarnings("FutureReturnValueIgnored") // Forgetting a link cannot fail.
final class IncomingLinks {
  /** Past this many, the oldest from the source that has the most makes room. */
  private static final int MAX_UNPROVEN = 32;

  private final Cluster cluster;
  private final PeerActivities activities;
  private final NodeThreads threads;
  private final LongSupplier nanos;
  private final Consumer<String> onProven;
  private final BiFunction<Consumer<String>, FrameSink, LinkEnd> ends;

  @GuardedBy("this")
  private final Set<LinkRunner> unproven = new LinkedHashSet<>();

  @GuardedBy("this")
  private final BiMap<String, LinkRunner> proven = HashBiMap.create();

  @GuardedBy("this")
  private boolean closed;

  /**
   * Makes one with no links.
   *
   * @param onProven hears of each peer that has shown itself to be up
   * @param ends makes an end that tells its first argument which peer it has proven
   */
  IncomingLinks(
      Cluster cluster,
      PeerActivities activities,
      NodeThreads threads,
      LongSupplier nanos,
      Consumer<String> onProven,
      BiFunction<Consumer<String>, FrameSink, LinkEnd> ends) {
    this.cluster = cluster;
    this.activities = activities;
    this.threads = threads;
    this.nanos = nanos;
    this.onProven = onProven;
    this.ends = ends;
  }

  synchronized FrameReceiver accept(FrameChannel channel) {
    if (unproven.size() >= MAX_UNPROVEN) {
      Multiset<String> sources =
          HashMultiset.create(Iterables.transform(unproven, LinkRunner::source));
      LinkRunner oldest =
          Collections.max(unproven, Comparator.comparingInt(it -> sources.count(it.source())));
      unproven.remove(oldest);
      oldest.close("too many handshakes are under way");
    }
    var link =
        new LinkRunner(
            channel,
            threads,
            nanos.getAsLong(),
            self -> ends.apply(peer -> prove(peer, self), self));
    unproven.add(link);
    link.ended().thenAccept(reason -> forget(link, reason));
    if (closed) {
      link.close(Links.SHUTTING_DOWN);
    }
    return link;
  }

  /**
   * A peer's new link replaces its old, which may be dead. Should the old still store something, no
   * harm comes: each link carries an unbroken run from a batch that was stored.
   */
  private void prove(String peer, LinkRunner link) {
    synchronized (this) {
      unproven.remove(link);
      LinkRunner old = proven.put(peer, link);
      if (old != null) {
        old.close("a newer link has replaced this one");
      }
      activities.of(peer).incoming(new PeerStatus.LinkState(true, ""));
    }
    onProven.accept(peer);
  }

  private synchronized void forget(LinkRunner link, String reason) {
    unproven.remove(link);
    String peer = proven.inverse().remove(link);
    if (peer != null) {
      activities.of(peer).incoming(new PeerStatus.LinkState(false, reason));
    }
  }

  /** Has a peer's link look for something to ask. */
  synchronized void wake(String peer) {
    LinkRunner link = proven.get(peer);
    if (link != null) {
      link.wake();
    }
  }

  private synchronized List<LinkRunner> all() {
    return Stream.concat(unproven.stream(), proven.values().stream()).toList();
  }

  private synchronized void closeMoved() {
    Map.copyOf(proven)
        .forEach(
            (peer, link) -> {
              if (cluster.held(LinkJobs.from(peer)).isEmpty()) {
                link.close(LinkJobs.MOVED);
              }
            });
  }

  void poll(Predicate<LinkRunner> isDue) {
    closeMoved();
    long now = nanos.getAsLong();
    all().stream().filter(isDue).forEach(link -> link.poll(now));
  }

  synchronized void close() {
    closed = true;
    all().forEach(link -> link.close(Links.SHUTTING_DOWN));
  }
}
