package org.splicesig.federation.internal.trust;

import com.google.common.collect.Sets;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.splicesig.TrustedKeys;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.trust.KeyLineage;
import org.splicesig.federation.trust.KeyRing;
import org.splicesig.federation.trust.PeerList;
import org.splicesig.federation.trust.TrustStore;

/** A running node's copy of its {@link TrustStore}, so that no message waits for that. */
public final class LiveTrust {
  private record Held(String origin, VerifyingKey key) {}

  private interface Change {
    void run() throws IOException;
  }

  private final TrustStore stored;
  private final TrustedKeys keys = TrustedKeys.empty();
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private volatile Roster roster;

  @GuardedBy("this")
  private Set<Held> held = Set.of();

  public LiveTrust(String origin, TrustStore stored, KeyRing ring) throws IOException {
    this.stored = stored;
    roster = new Roster(origin, ring, stored.peers(), null);
    follow(roster);
  }

  /** Returns the same object until a peer or a key changes. */
  public Roster roster() {
    return roster;
  }

  /** Returns the keys for verifiers, which change just before the roster does. */
  public TrustedKeys keys() {
    return keys;
  }

  /** Adds a listener for changes, which must not block. */
  public void onChange(Runnable listener) {
    listeners.add(listener);
  }

  /** Changes the stored peers, and returns once the roster shows it. */
  public void changePeers(UnaryOperator<PeerList> edit) {
    try {
      attempt(() -> stored.changePeers(edit));
    } finally {
      reloadPeers(); // A write that fails may have been saved.
    }
  }

  public void changeKeys(UnaryOperator<KeyRing> edit) {
    try {
      attempt(() -> stored.changeKeys(edit));
    } finally {
      reloadKeys();
    }
  }

  public synchronized void reloadPeers() {
    attempt(() -> adopt(roster.ring(), stored.peers()));
  }

  public synchronized void reloadKeys() {
    attempt(() -> adopt(stored.keys(), roster.peers()));
  }

  private static void attempt(Change change) {
    try {
      change.run();
    } catch (IOException e) {
      throw new FederationException(
          FederationException.Reason.STORE_FAILING, String.valueOf(e.getMessage()));
    }
  }

  private void adopt(KeyRing ring, PeerList peers) {
    if (!ring.equals(roster.ring()) || !peers.equals(roster.peers())) {
      var next = new Roster(roster.origin(), ring, peers, roster);
      follow(next);
      // First, so that nothing is published under the old one once the new one has been acted on.
      roster.supersede(next);
      roster = next;
      listeners.forEach(Runnable::run);
    }
  }

  /** Revocations go first, so that no key is trusted for an instant that should not be. */
  private synchronized void follow(Roster next) {
    next.peers().revoked().forEach(key -> keys.revoke(key.origin(), key.keyId()));
    next.ownRevoked().forEach(id -> keys.revoke(next.origin(), id));
    Set<Held> all = new HashSet<>();
    next.ring().keys().forEach(key -> all.add(new Held(next.origin(), key.publicKey())));
    for (KeyLineage lineage : next.lineages()) {
      lineage.verifying().forEach(key -> all.add(new Held(lineage.peer().origin(), key)));
    }
    Sets.difference(held, all).forEach(gone -> keys.remove(gone.origin(), gone.key().id()));
    all.forEach(key -> keys.add(key.origin(), key.key()));
    held = all;
  }
}
