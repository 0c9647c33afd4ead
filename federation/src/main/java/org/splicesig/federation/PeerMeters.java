package org.splicesig.federation;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Suppliers;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.splicesig.federation.model.PeerStatus;
import org.splicesig.federation.trust.Peer;

/**
 * The meters of a node's peers. The first hundred have their own, and the others share one set, so
 * that a registry stays small however many there are.
 */
final class PeerMeters {
  private static final int MAX_NAMED = 100;

  /** No origin has brackets. */
  private static final String OTHERS = "(others)";

  private final MeterRegistry registry;
  private final Tags tags;
  private final NodeParts node;

  @GuardedBy("this")
  private final ListMultimap<String, Meter> meters = ArrayListMultimap.create();

  @GuardedBy("this")
  private boolean closed;

  private volatile List<String> others = List.of();

  PeerMeters(MeterRegistry registry, Tags tags, NodeParts node) {
    this.registry = registry;
    this.tags = tags;
    this.node = node;
    node.trust.onChange(this::follow);
    follow();
  }

  private synchronized void follow() {
    if (closed) {
      return;
    }
    Set<String> unnamed =
        new TreeSet<>(Lists.transform(node.trust.roster().peers().peers(), Peer::origin));
    // A peer keeps its meters for as long as it is one.
    Set<String> wanted = new HashSet<>(Sets.intersection(meters.keySet(), unnamed));
    unnamed.removeAll(wanted);
    wanted.addAll(unnamed.stream().limit(MAX_NAMED - wanted.size()).toList());
    others = List.copyOf(Sets.difference(unnamed, wanted));
    if (!others.isEmpty()) {
      wanted.add(OTHERS);
    }
    for (String gone : List.copyOf(Sets.difference(meters.keySet(), wanted))) {
      meters.removeAll(gone).forEach(registry::remove);
    }
    for (String name : List.copyOf(Sets.difference(wanted, meters.keySet()))) {
      meters.putAll(name, new Group(name).register());
    }
  }

  /** The meters with one {@code peer} tag, each of which is a sum over its peers. */
  private final class Group {
    final String name;
    final Supplier<List<Optional<PeerStatus.Backlog>>> backlogs;

    Group(String name) {
      this.name = name;
      Supplier<List<Optional<PeerStatus.Backlog>>> read =
          () -> peers().stream().map(peer -> Peers.backlog(node.store, peer)).toList();
      // Five meters read them in each scrape.
      backlogs =
          name.equals(OTHERS) ? Suppliers.memoizeWithExpiration(read::get, 1, SECONDS) : read;
    }

    List<String> peers() {
      return name.equals(OTHERS) ? others : List.of(name);
    }

    List<Meter> register() {
      return List.of(
          gauge(
              "outgoing.up",
              "1 while the link to the peer is open",
              () -> sum(it -> it.outgoing().up() ? 1 : 0)),
          gauge(
              "incoming.up",
              "1 while the link from the peer is open",
              () -> sum(it -> it.incoming().up() ? 1 : 0)),
          backlog(
              "outbox.messages", "Messages not acknowledged", PeerStatus.Backlog::outboxMessages),
          backlog("outbox.bytes", "Bytes not acknowledged", PeerStatus.Backlog::outboxBytes),
          backlog("inbox.messages", "Messages not published", PeerStatus.Backlog::inboxMessages),
          backlog("inbox.bytes", "Bytes not published", PeerStatus.Backlog::inboxBytes),
          backlog(
              "set.aside",
              "Messages under an unknown or revoked key",
              PeerStatus.Backlog::setAside),
          count(
              "rejected",
              "The peer's messages that were not kept here",
              it -> it.rejected().messages()),
          count("refused", "Messages that the peer did not keep", it -> it.refused().messages()),
          count("gaps", "Links that began with messages lost", PeerStatus::gaps));
    }

    double sum(ToLongFunction<PeerStatus> value) {
      return peers().stream()
          .mapToDouble(
              peer -> (double) value.applyAsLong(node.activities.of(peer).status(Optional.empty())))
          .sum();
    }

    Meter backlog(String meter, String help, Function<PeerStatus.Backlog, Number> value) {
      return gauge(
          meter,
          help,
          () ->
              backlogs.get().stream()
                  .mapToDouble(it -> it.map(value).orElse(Double.NaN).doubleValue())
                  .sum());
    }

    Meter gauge(String meter, String help, Supplier<Number> value) {
      return Gauge.builder("splicesig.peer." + meter, value)
          .description(help)
          .tags(tags.and("peer", name))
          .register(registry);
    }

    /** A counter holds its source weakly, so that is the object which the node holds. */
    Meter count(String meter, String help, ToLongFunction<PeerStatus> value) {
      return FunctionCounter.builder(
              "splicesig.peer." + meter, PeerMeters.this, unused -> sum(value))
          .description(help)
          .tags(tags.and("peer", name))
          .register(registry);
    }
  }

  synchronized void close() {
    closed = true;
    meters.values().forEach(registry::remove);
  }
}
