package org.splicesig.federation.internal.link;

import java.io.IOException;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import org.splicesig.federation.internal.link.protocol.ReceivingEnd;
import org.splicesig.federation.internal.link.protocol.SendingEnd;
import org.splicesig.federation.internal.send.NodeSigner;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.trust.LiveTrust;
import org.splicesig.federation.internal.trust.PeerActivities;
import org.splicesig.federation.transport.Transport;

/** All of a node's links, both ways. */
public final class Links {
  static final String SHUTTING_DOWN = "the node is shutting down";

  private final Transport transport;
  private final OutgoingLinks outgoing;
  private final IncomingLinks incoming;

  public Links(
      Transport transport,
      Store store,
      long inboxBytes,
      LiveTrust trust,
      NodeSigner signer,
      PeerActivities activities,
      Executor threads,
      RandomGenerator random,
      LongSupplier nanos) {
    this.transport = transport;
    var credentials = new NodeCredentials(store, trust, signer, random);
    outgoing =
        new OutgoingLinks(
            transport,
            trust,
            activities,
            threads,
            nanos,
            (peer, sink) -> {
              var outbox = new StoredOutbox(peer, store, trust, signer, activities.of(peer));
              return new SendingEnd(credentials, peer, outbox, sink);
            });
    incoming =
        new IncomingLinks(
            activities,
            threads,
            nanos,
            outgoing::hurry,
            (onProven, sink) ->
                new ReceivingEnd(
                    credentials,
                    StoredInbox.admission(store, inboxBytes, trust, activities, onProven),
                    sink));
    store.onQueued(peers -> peers.forEach(outgoing::wake));
  }

  public void listen(Consumer<Error> onError) throws IOException {
    transport.listen(incoming::accept, onError);
  }

  /** Dials whoever is due, and has each link take a step. To be called a few times a second. */
  public void poll() {
    outgoing.poll();
    incoming.poll();
  }

  /** Whatever a link has in flight is in an outbox, and goes again. */
  public void close() {
    outgoing.close();
    incoming.close();
  }
}
