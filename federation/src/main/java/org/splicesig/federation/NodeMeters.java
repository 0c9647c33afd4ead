package org.splicesig.federation;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.splicesig.federation.internal.trust.PeerActivity;
import org.splicesig.federation.model.NodeStatus;
import org.splicesig.federation.model.PeerStatus;

/** A node's meters in the user's registry. No tag holds anything that a client or a peer chose. */
final class NodeMeters {
  private final MeterRegistry registry;
  private final Tags tags;
  private final NodeParts node;

  /** The node's own meters, under the empty name, and those of each peer. */
  @GuardedBy("this")
  private final ListMultimap<String, Meter> meters = ArrayListMultimap.create();

  NodeMeters(MeterRegistry registry, Tags tags, NodeParts node) {
    this.registry = registry;
    this.tags = tags;
    this.node = node;
    count("messages.signed", "Messages signed", NodeStatus::signed);
    count("root.signatures", "Batches that the key signed", NodeStatus::rootSignatures);
    count("key.failures", "Batches for which the key failed", NodeStatus::failedBatches);
    count("messages.valid", "Messages verified as valid", NodeStatus::valid);
    count("messages.not.valid", "Signatures with another verdict", NodeStatus::notValid);
    count("root.checks", "Root signatures checked", NodeStatus::rootChecks);
    count("messages.published", "Peers' messages published", NodeStatus::published);
    count("forks", "Forks found", NodeStatus::forks);
    gauge("", "messages.waiting", "Messages waiting for the key", node.signer::waiting);
    gauge("", "key.up", "1 while the key signs", () -> node.health().key().isEmpty() ? 1 : 0);
    gauge(
        "",
        "store.up",
        "1 while the store takes more",
        () -> node.health().store().isEmpty() ? 1 : 0);
    gauge("", "disk.free.bytes", "Free space beside the store", node.store::freeBytes);
    node.trust.onChange(this::followPeers);
    followPeers();
  }

  private synchronized void followPeers() {
    if (meters.isEmpty()) {
      return; // Closed.
    }
    Set<String> wanted = Sets.newHashSet("");
    node.trust.roster().peers().peers().forEach(peer -> wanted.add(peer.origin()));
    for (String gone : List.copyOf(Sets.difference(meters.keySet(), wanted))) {
      meters.removeAll(gone).forEach(registry::remove);
    }
    List.copyOf(Sets.difference(wanted, meters.keySet())).forEach(this::addPeer);
  }

  private void addPeer(String peer) {
    PeerActivity activity = node.activities.of(peer);
    Supplier<PeerStatus> now = () -> activity.status(Optional.empty());
    gauge(
        peer,
        "peer.outgoing.up",
        "1 while the link to the peer is open",
        () -> now.get().outgoing().up() ? 1 : 0);
    gauge(
        peer,
        "peer.incoming.up",
        "1 while the link from the peer is open",
        () -> now.get().incoming().up() ? 1 : 0);
    backlog(
        peer, "outbox.messages", "Messages not acknowledged", PeerStatus.Backlog::outboxMessages);
    backlog(peer, "outbox.bytes", "Bytes not acknowledged", PeerStatus.Backlog::outboxBytes);
    backlog(peer, "inbox.messages", "Messages not published", PeerStatus.Backlog::inboxMessages);
    backlog(peer, "inbox.bytes", "Bytes not published", PeerStatus.Backlog::inboxBytes);
    backlog(
        peer,
        "set.aside",
        "Messages under an unknown or revoked key",
        PeerStatus.Backlog::setAside);
    count(
        peer,
        "peer.rejected",
        "The peer's messages that were not kept here",
        () -> now.get().rejected().messages());
    count(
        peer,
        "peer.refused",
        "Messages that the peer did not keep",
        () -> now.get().refused().messages());
    count(peer, "peer.gaps", "Links that began with messages lost", () -> now.get().gaps());
  }

  private void backlog(
      String peer, String name, String help, Function<PeerStatus.Backlog, Number> value) {
    gauge(
        peer,
        "peer." + name,
        help,
        () -> Peers.backlog(node.store, peer).map(value).orElse(Double.NaN));
  }

  private synchronized void gauge(String peer, String name, String help, Supplier<Number> value) {
    meters.put(
        peer,
        Gauge.builder("splicesig." + name, value)
            .description(help)
            .tags(tagsOf(peer))
            .register(registry));
  }

  private void count(String name, String help, ToLongFunction<NodeStatus> value) {
    count("", name, help, () -> value.applyAsLong(node.status()));
  }

  /** A counter holds its source weakly, so that is this object, which the node holds. */
  private synchronized void count(String peer, String name, String help, LongSupplier value) {
    meters.put(
        peer,
        FunctionCounter.builder("splicesig." + name, this, unused -> value.getAsLong())
            .description(help)
            .tags(tagsOf(peer))
            .register(registry));
  }

  private Tags tagsOf(String peer) {
    return peer.isEmpty() ? tags : tags.and("peer", peer);
  }

  synchronized void close() {
    meters.values().forEach(registry::remove);
    meters.clear();
  }
}
