package org.splicesig.federation;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.model.HistoryStatus;
import org.splicesig.federation.model.NodeStatus;

/** A node's meters in the user's registry. No tag holds anything that a client or a peer chose. */
final class NodeMeters {
  private final MeterRegistry registry;
  private final Tags tags;
  private final NodeParts node;

  private final List<Meter> meters = new ArrayList<>();
  private final PeerMeters peers;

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
    gauge("messages.waiting", "Messages waiting for the key", node.signer::waiting);
    gauge("key.up", "1 while the key signs", () -> node.health().key().isEmpty() ? 1 : 0);
    gauge(
        "store.up", "1 while the store takes more", () -> node.health().store().isEmpty() ? 1 : 0);
    if (node.store.cluster().isShared()) {
      gauge(
          "store.restored",
          "1 once the database has gone back under this process",
          () -> node.status().wasRestored() ? 1 : 0);
    } else {
      gauge("disk.free.bytes", "Free space beside the store", node.store::freeBytes);
    }
    count("seals", "Seals made", NodeStatus::seals);
    history(
        "history.missing", "Messages that seals hold and that never came", HistoryStatus::missing);
    history(
        "history.branches", "Times that an origin's seals have disagreed", HistoryStatus::branches);
    history(
        "history.unstamped", "Roots of seals that wait for a timestamp", HistoryStatus::unstamped);
    peers = new PeerMeters(registry, tags, node);
  }

  private void history(String name, String help, ToLongFunction<HistoryStatus> value) {
    gauge(
        name,
        help,
        () -> {
          try {
            return value.applyAsLong(node.historyStatus());
          } catch (FederationException e) {
            return Double.NaN; // The other meters show that the store is failing.
          }
        });
  }

  private void gauge(String name, String help, Supplier<Number> value) {
    meters.add(
        Gauge.builder("splicesig." + name, value).description(help).tags(tags).register(registry));
  }

  /** A counter holds its source weakly, so that is this object, which the node holds. */
  private void count(String name, String help, ToLongFunction<NodeStatus> value) {
    meters.add(
        FunctionCounter.builder(
                "splicesig." + name, this, unused -> value.applyAsLong(node.status()))
            .description(help)
            .tags(tags)
            .register(registry));
  }

  void close() {
    peers.close();
    meters.forEach(registry::remove);
  }
}
