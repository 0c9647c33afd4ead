package org.splicesig.federation.internal.link;

import com.google.common.primitives.ImmutableIntArray;
import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.MalformedException;
import org.splicesig.federation.internal.link.protocol.LinkException;
import org.splicesig.federation.internal.link.protocol.PeerInbox;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.trust.LiveTrust;
import org.splicesig.federation.internal.trust.PeerActivities;
import org.splicesig.federation.internal.trust.PeerActivity;
import org.splicesig.federation.internal.trust.Roster;
import org.splicesig.federation.internal.wire.Bundles;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.model.PeerStatus;

/** A peer's inbox in the store. Arrivals are hashed and cut, and no root signature is checked. */
final class StoredInbox implements PeerInbox {
  /** A few bytes on the wire can be a row each, and others wait for the store meanwhile. */
  private static final int TRANSACTION_PIECES = 2048;

  private final String peer;
  private final Store store;
  private final long maxBytes;
  private final LiveTrust trust;
  private final PeerActivity activity;
  private final Consumer<String> onOpen;

  private StoredInbox(
      String peer,
      Store store,
      long maxBytes,
      LiveTrust trust,
      PeerActivity activity,
      Consumer<String> onOpen) {
    this.peer = peer;
    this.store = store;
    this.maxBytes = maxBytes;
    this.trust = trust;
    this.activity = activity;
    this.onOpen = onOpen;
  }

  /** Returns the admission for one link; {@code onOpen} hears of the peer once it is proven. */
  static Admission admission(
      Store store,
      long maxBytes,
      LiveTrust trust,
      PeerActivities activities,
      Consumer<String> onOpen) {
    return new Admission() {
      @Override
      public PeerInbox admit(String origin) throws LinkException {
        if (trust.roster().peer(origin).isEmpty()) {
          throw new LinkException(origin + " is not a peer of " + trust.roster().origin());
        }
        if (activities.of(origin).isCutOff()) {
          throw new LinkException(origin + " is cut off for a while, for sending invalid messages");
        }
        return new StoredInbox(origin, store, maxBytes, trust, activities.of(origin), onOpen);
      }

      @Override
      public void unproven(String origin, String cause) {
        if (trust.roster().peer(origin).isPresent()) {
          activities.of(origin).unproven(cause);
        }
      }
    };
  }

  @Override
  public ByteString open() {
    activity.pause(Optional.empty());
    onOpen.accept(peer);
    return store.lastReceived(peer);
  }

  @Override
  public boolean hasRoom() {
    Optional<String> trouble = store.trouble();
    if (trouble.isEmpty() && store.backlog(peer).inboxBytes() >= maxBytes) {
      trouble = Optional.of("its inbox is full");
    }
    activity.pause(trouble.map(why -> "it is not being read: " + why));
    return trouble.isEmpty();
  }

  @Override
  public PeerStatus.Rejections store(List<Frame.Batch> batches) {
    Roster roster = trust.roster();
    List<Store.Received> bundles = new ArrayList<>();
    PeerStatus.Rejections refused = activity.takeUntold();
    int pieces = 0;
    for (Iterator<Frame.Batch> rest = batches.iterator(); rest.hasNext(); ) {
      Frame.Batch batch = rest.next();
      int count = 1;
      try {
        Bundle bundle = Bundles.decode(batch.bundle());
        count = Math.max(1, bundle.messages().size());
        Cutter cutter = Cutter.of(bundle);
        Map<String, Optional<String>> objections = new HashMap<>();
        ImmutableIntArray.Builder allowed = ImmutableIntArray.builder(count);
        for (int i = 0; i < count; i++) {
          Optional<String> objection =
              objections.computeIfAbsent(
                  bundle.messages().get(i).context(),
                  conversation -> roster.objection(peer, bundle.origin(), conversation));
          if (objection.isEmpty()) {
            allowed.add(i);
          } else {
            // No strike: two operators can disagree on prefixes in good faith.
            activity.reject(1, objection.get());
            refused = new PeerStatus.Rejections(refused.messages() + 1, objection.get());
          }
        }
        bundles.add(new Store.Received(cutter, allowed.build().toArray()));
        pieces += objections.size();
      } catch (MalformedException e) {
        String reason = "malformed: " + e.reason();
        activity.strike(count, reason);
        refused = new PeerStatus.Rejections(refused.messages() + count, reason);
      }
      if (pieces >= TRANSACTION_PIECES || !rest.hasNext()) {
        store.receive(peer, bundles, batch.id());
        bundles.clear();
        pieces = 0;
      }
    }
    return refused;
  }

  @Override
  public void refuseKeys(String reason) {
    activity.strike(1, reason);
  }

  @Override
  public void gap() {
    activity.gap("this node");
  }
}
