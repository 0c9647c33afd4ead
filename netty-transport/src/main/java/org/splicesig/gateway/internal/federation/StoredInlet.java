package org.splicesig.gateway.internal.federation;

import com.google.common.primitives.ImmutableIntArray;
import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.MalformedException;
import org.splicesig.gateway.internal.protocol.Bundles;
import org.splicesig.gateway.internal.protocol.Frame;
import org.splicesig.gateway.internal.protocol.Inlet;
import org.splicesig.gateway.internal.protocol.LinkException;

/** A peer's inbox in the store. Arrivals are hashed and cut, and no root signature is checked. */
public final class StoredInlet implements Inlet {
  /** A few bytes on the wire can be a row each, and others wait for the store meanwhile. */
  private static final int TRANSACTION_PIECES = 2048;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Arrival(Cutter bundle, int[] allowed) {}

  private final Services services;
  private final String peer;
  private final PeerState state;
  private final Runnable onOpen;

  private StoredInlet(Services services, String peer, Runnable onOpen) {
    this.services = services;
    this.peer = peer;
    this.onOpen = onOpen;
    state = services.state(peer);
  }

  /** Returns the door for one link; {@code onOpen} hears of the peer once it is proven. */
  public static Door door(Services services, Consumer<String> onOpen) {
    return new Door() {
      @Override
      public Inlet admit(String origin) throws LinkException {
        if (services.host.roster().peer(origin).isEmpty()) {
          throw new LinkException(origin + " is not a peer of " + services.host.roster().origin());
        }
        if (services.state(origin).isCutOff()) {
          throw new LinkException(origin + " is cut off for a while, for sending invalid messages");
        }
        return new StoredInlet(services, origin, () -> onOpen.accept(origin));
      }

      @Override
      public void unproven(String origin, String cause) {
        if (services.host.roster().peer(origin).isPresent()) {
          services.state(origin).unproven(cause);
        }
      }
    };
  }

  @Override
  public ByteString open() {
    state.pause(Optional.empty());
    onOpen.run();
    // To name an id is to acknowledge it. A write makes sure that a failed one has been synced.
    return services.database.write(tables -> tables.inbox.lastId(peer));
  }

  @Override
  public boolean hasRoom() {
    Optional<String> trouble = services.diskTrouble();
    if (trouble.isEmpty()
        && services.database.read(tables -> tables.inbox.bytes(peer))
            >= services.settings.inboxBytes()) {
      trouble = Optional.of("its inbox is full");
    }
    state.pause(trouble.map(why -> "it is not being read: " + why));
    return trouble.isEmpty();
  }

  @Override
  public Refusals store(List<Frame.Batch> batches) {
    Roster roster = services.host.roster();
    List<Arrival> arrivals = new ArrayList<>();
    Refusals refusals = state.takeUntold();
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
            state.reject(1, objection.get());
            refusals = new Refusals(refusals.messages() + 1, objection.get());
          }
        }
        arrivals.add(new Arrival(cutter, allowed.build().toArray()));
        pieces += objections.size();
      } catch (MalformedException e) {
        String reason = "malformed: " + e.reason();
        state.strike(count, reason);
        refusals = new Refusals(refusals.messages() + count, reason);
      }
      if (pieces >= TRANSACTION_PIECES || !rest.hasNext()) {
        write(arrivals, batch.id());
        arrivals.clear();
        pieces = 0;
      }
    }
    return refusals;
  }

  private void write(List<Arrival> arrivals, ByteString lastId) {
    Set<String> conversations = new HashSet<>();
    try {
      services.database.change(
          tables -> {
            tables.inbox.setLastId(peer, lastId);
            for (Arrival arrival : arrivals) {
              if (arrival.allowed.length > 0) {
                conversations.addAll(tables.inbox.add(peer, arrival.bundle, arrival.allowed));
              }
            }
          });
    } finally {
      services.bell.ring(conversations);
    }
  }

  @Override
  public void refuseKeys(String reason) {
    state.strike(1, reason);
  }

  @Override
  public void gap() {
    state.gap("this gateway");
  }
}
