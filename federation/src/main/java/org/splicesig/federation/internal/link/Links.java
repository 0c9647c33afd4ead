package org.splicesig.federation.internal.link;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import org.splicesig.federation.internal.link.protocol.ReceivingEnd;
import org.splicesig.federation.internal.link.protocol.SendingEnd;
import org.splicesig.federation.internal.run.NodeThreads;
import org.splicesig.federation.internal.send.NodeSigner;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.trust.LiveTrust;
import org.splicesig.federation.internal.trust.PeerActivities;
import org.splicesig.federation.internal.trust.Roster;
import org.splicesig.federation.transport.Transport;

/** All of a node's links, both ways. */
public final class Links {
  static final String SHUTTING_DOWN = "the node is shutting down";

  private final Transport transport;
  private final OutgoingLinks outgoing;
  private final IncomingLinks incoming;
  private final LiveTrust trust;
  private final AtomicBoolean mayHaveNews = new AtomicBoolean();
  private long rosterSeen;
  private long polls;

  public Links(
      Transport transport,
      Store store,
      LiveTrust trust,
      NodeSigner signer,
      Arrivals arrivals,
      PeerActivities activities,
      SealRequests sealRequests,
      NodeThreads threads,
      RandomGenerator random,
      LongSupplier nanos) {
    this.transport = transport;
    this.trust = trust;
    var credentials = new NodeCredentials(store, trust, signer, random);
    outgoing =
        new OutgoingLinks(
            transport,
            store.cluster(),
            trust,
            activities,
            threads,
            nanos,
            (peer, fenced, sink) -> {
              var outbox =
                  new StoredOutbox(peer, fenced, trust, signer, activities.of(peer), sealRequests);
              return new SendingEnd(credentials, peer, outbox, sink);
            });
    incoming =
        new IncomingLinks(
            store.cluster(),
            activities,
            threads,
            nanos,
            outgoing::hurry,
            (onProven, sink) ->
                new ReceivingEnd(
                    credentials,
                    StoredInbox.admission(store, trust, arrivals, activities, onProven),
                    sink));
    store.cluster().onUnheardChanges(() -> mayHaveNews.set(true));
    store.outboxes().onQueued(peers -> peers.forEach(outgoing::wake));
    store.histories().onWanted(peers -> peers.forEach(incoming::wake));
  }

  public void listen(Consumer<Error> onError) throws IOException {
    transport.listen(incoming::accept, onError);
  }

  /**
   * Dials whoever is due, and has links look again at their keys and their room: all of them if the
   * peers have changed, and otherwise those that wait, and a few of the rest in turn. For one
   * thread, a few times a second.
   */
  public void poll() {
    Roster roster = trust.roster();
    int groups =
        mayHaveNews.getAndSet(false) || roster.version() != rosterSeen
            ? 1
            : 5 + roster.lineages().size() / 20;
    long turn = polls++ % groups;
    rosterSeen = roster.version();
    Predicate<LinkRunner> isDue =
        link -> link.needsPolling() || Math.floorMod(link.hashCode(), groups) == turn;
    outgoing.poll(isDue);
    incoming.poll(isDue);
  }

  /** Whatever a link has in flight is in an outbox, and goes again. */
  public void close() {
    outgoing.close();
    incoming.close();
  }
}
