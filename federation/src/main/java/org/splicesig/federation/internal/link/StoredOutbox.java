package org.splicesig.federation.internal.link;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.splicesig.Cutter;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.Outgoing;
import org.splicesig.SpliceHint;
import org.splicesig.federation.internal.link.protocol.LinkException;
import org.splicesig.federation.internal.link.protocol.PeerOutbox;
import org.splicesig.federation.internal.send.NodeSigner;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.trust.LiveTrust;
import org.splicesig.federation.internal.trust.PeerActivity;
import org.splicesig.federation.internal.wire.BatchId;
import org.splicesig.federation.internal.wire.Bundles;
import org.splicesig.federation.internal.wire.Resumption;

/**
 * A peer's outbox in the store, for one link. What the peer would not take, because its key is
 * revoked or is not trusted there, is <em>stale</em>, and is signed again as the link gets to it.
 */
final class StoredOutbox implements PeerOutbox {
  /** In simple mode each batch is a call to the key, behind which others wait. */
  private static final int SIGNED_AT_ONCE = 64;

  private final String peer;
  private final Store store;
  private final LiveTrust trust;
  private final NodeSigner signer;
  private final PeerActivity activity;
  private Set<KeyId> stale = Set.of();

  StoredOutbox(
      String peer, Store store, LiveTrust trust, NodeSigner signer, PeerActivity activity) {
    this.peer = peer;
    this.store = store;
    this.trust = trust;
    this.signer = signer;
    this.activity = activity;
  }

  @Override
  public Resumption resume(BatchId named, List<KeyId> trusted) {
    stale = Set.copyOf(trust.roster().ownStale(trusted));
    Resumption resumption = store.resume(peer, named, stale);
    if (resumption.gap()) {
      activity.gap("the peer");
    }
    return resumption;
  }

  @Override
  public List<String> forwarded() {
    return store.forwardedOrigins(peer);
  }

  @Override
  public List<StoredBatch> after(long position) throws LinkException {
    // A forwarded message with this origin is never stale: it may be the work of a key's thief.
    Predicate<Store.Queued> isStale =
        batch -> batch.ownKey() != null && stale.contains(batch.ownKey());
    List<Store.Queued> batches = store.queued(peer, position);
    if (!batches.isEmpty() && isStale.test(batches.get(0))) {
      signAgain(position, batches.stream().takeWhile(isStale).limit(SIGNED_AT_ONCE).toList());
      batches = store.queued(peer, position);
    }
    return batches.stream()
        .takeWhile(isStale.negate())
        .map(batch -> new StoredBatch(batch.id(), batch.origin(), batch.bundle()))
        .toList();
  }

  private void signAgain(long position, List<Store.Queued> batches) throws LinkException {
    List<Outgoing> messages = new ArrayList<>();
    for (Store.Queued batch : batches) {
      try {
        Cutter old = Cutter.of(Bundles.decode(batch.bundle()));
        for (int i = 0; i < old.messages().size(); i++) {
          messages.add(Outgoing.of(old.forSigningAgain(i), SpliceHint.of(peer)));
        }
      } catch (MalformedException e) {
        throw new LinkException("a batch in the outbox is damaged: " + e.reason());
      }
    }
    store.replace(
        peer,
        position,
        signer.signAndWait(messages).bundles().stream().map(Cutter::ofWellFormed).toList());
  }

  @Override
  public void acknowledge(long position) {
    store.acknowledge(peer, position);
  }

  @Override
  public void refused(long messages, String reason) {
    activity.refuse(messages, reason);
  }
}
