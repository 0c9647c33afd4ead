package org.splicesig.gateway.internal.federation;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.Outgoing;
import org.splicesig.SpliceHint;
import org.splicesig.gateway.internal.protocol.Bundles;
import org.splicesig.gateway.internal.protocol.FrameId;
import org.splicesig.gateway.internal.protocol.LinkException;
import org.splicesig.gateway.internal.protocol.Outlet;
import org.splicesig.gateway.internal.protocol.Resumption;
import org.splicesig.gateway.internal.store.Outbox;

/**
 * A peer's outbox in the store, for one link. What the peer would not take, because its key is
 * revoked or is not trusted there, is signed again as the link gets to it.
 */
public final class StoredOutlet implements Outlet {
  /** In simple mode each frame is a call to the key, behind which clients wait. */
  private static final int SIGNED_AT_ONCE = 64;

  private final Services services;
  private final String peer;
  private Set<KeyId> stale = Set.of();

  public StoredOutlet(Services services, String peer) {
    this.services = services;
    this.peer = peer;
  }

  @Override
  public Resumption resume(FrameId named, List<KeyId> trusted) {
    stale = Set.copyOf(services.host.roster().ownStale(trusted));
    Resumption resumption =
        services.database.write(tables -> tables.outbox.resume(peer, named, stale));
    if (resumption.gap()) {
      services.state(peer).gap("the peer");
    }
    return resumption;
  }

  @Override
  public List<String> forwarded() {
    return services.database.read(tables -> tables.outbox.forwarded(peer));
  }

  @Override
  public List<Parcel> after(long position) throws LinkException {
    Predicate<Outbox.Stored> isStale =
        frame -> frame.ownKey() != null && stale.contains(frame.ownKey());
    List<Outbox.Stored> frames = read(position);
    if (!frames.isEmpty() && isStale.test(frames.get(0))) {
      signAgain(position, frames.stream().takeWhile(isStale).limit(SIGNED_AT_ONCE).toList());
      frames = read(position);
    }
    return frames.stream().takeWhile(isStale.negate()).map(Outbox.Stored::parcel).toList();
  }

  private List<Outbox.Stored> read(long position) {
    return services.database.read(tables -> tables.outbox.after(peer, position));
  }

  /**
   * Only what this gateway's clients sent is signed again. A forwarded message with this origin may
   * be the work of whoever stole the key.
   */
  private void signAgain(long position, List<Outbox.Stored> frames) throws LinkException {
    List<Outgoing> messages = new ArrayList<>();
    for (Outbox.Stored frame : frames) {
      try {
        Cutter old = Cutter.of(Bundles.decode(frame.parcel().bundle()));
        for (int i = 0; i < old.messages().size(); i++) {
          messages.add(Outgoing.of(old.forSigningAgain(i), SpliceHint.of(peer)));
        }
      } catch (MalformedException e) {
        throw new LinkException("a frame in the outbox is damaged: " + e.reason());
      }
    }
    Map<Bundle, KeyId> signed = new LinkedHashMap<>();
    for (Bundle bundle : services.signing.await(messages).bundles()) {
      Cutter whole = Cutter.ofWellFormed(bundle);
      Bundles.forFrames(whole, 0).forEach(frame -> signed.put(frame, whole.inspection().keyId()));
    }
    // Synced before any is sent: the peer must not name a frame that a crash could take back.
    services.database.change(tables -> tables.outbox.replace(peer, position, signed));
  }

  @Override
  public void acknowledge(long position) {
    services.database.note(
        tables -> {
          tables.outbox.acknowledge(peer, position);
          tables.outbox.trim(peer, services.settings.outboxBytes());
        });
  }

  @Override
  public void refused(long messages, String reason) {
    services.state(peer).refuse(messages, reason);
  }
}
