package org.splicesig.federation;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyDocument;
import org.splicesig.KeyId;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.internal.store.Outboxes;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.trust.LiveTrust;
import org.splicesig.federation.internal.trust.PeerActivities;
import org.splicesig.federation.internal.trust.Roster;
import org.splicesig.federation.model.Contexts;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.model.PeerStatus;
import org.splicesig.federation.trust.KeyLineage;
import org.splicesig.federation.trust.Peer;

/**
 * The origins that a {@link Node} trusts and talks to. A change is on the disk, and holds for every
 * later verdict, when its method returns. Safe for any thread. The methods block, and throw {@link
 * IllegalArgumentException} for an origin or key that they do not know.
 */
public final class Peers {
  private final LiveTrust trust;
  private final Store store;
  private final PeerActivities activities;

  Peers(LiveTrust trust, Store store, PeerActivities activities) {
    this.trust = trust;
    this.store = store;
    this.activities = activities;
  }

  /**
   * Trusts a key for an origin, beside any that it has. To add the same again changes nothing.
   *
   * @param url where to send it messages. With none it can still dial in, and what it wrote is
   *     trusted when another peer forwards it
   * @param prefixes what the conversations that it may send and be sent start with; none for all
   */
  public void add(String origin, @Nullable String url, VerifyingKey key, String... prefixes) {
    var peer = new Peer(origin, url, List.of(prefixes), List.of(key));
    trust.changePeers(peers -> peers.with(peer));
  }

  /** Adds the origin of a key document, with its keys, and revokes those that it calls revoked. */
  public void add(KeyDocument document, @Nullable String url, String... prefixes) {
    trust.changePeers(peers -> peers.with(document, url, List.of(prefixes)));
  }

  /**
   * Forgets a peer, whose messages are then {@code unknown-key}. What it has not acknowledged is
   * never sent. What it has written stays readable, and so do its revocations and its place on
   * member lists.
   */
  public void remove(String origin) {
    trust.changePeers(peers -> peers.without(origin));
  }

  /**
   * Frees all that an origin has written here, once it is no peer. The messages go in the
   * background, even across a restart, and no forward brings them back.
   */
  public void purge(String origin) {
    String name = Contexts.origin(origin);
    Roster roster = trust.roster();
    checkArgument(!roster.isPeer(name), "%s is still a peer; remove it first", name);
    checkArgument(!name.equals(roster.origin()), "a node does not purge its own messages");
    store.purge(name, roster);
  }

  /** Revokes one of a peer's keys for good: nothing that it signed is valid. */
  public void revoke(String origin, KeyId key) {
    trust.changePeers(peers -> peers.revoking(origin, Optional.of(key)));
  }

  /** Revokes all of them. */
  public void revoke(String origin) {
    trust.changePeers(peers -> peers.revoking(origin, Optional.empty()));
  }

  /** Returns each peer, and how its keys stand. It never blocks. */
  public List<KeyLineage> list() {
    return List.copyOf(trust.roster().lineages());
  }

  /** Returns a peer's links, its backlog and what has been rejected; for a stranger, nothing. */
  public Optional<PeerStatus> status(String origin) {
    return trust
        .roster()
        .peers()
        .find(Contexts.origin(origin))
        .map(peer -> activities.of(peer.origin()).status(backlog(store, peer.origin())));
  }

  /** Returns nothing if the store cannot be read, which is when a monitor most needs the rest. */
  static Optional<PeerStatus.Backlog> backlog(Store store, String peer) {
    try {
      Outboxes.Totals out = store.outboxes().totals(peer);
      Store.InboxTotals in = store.inboxTotals(peer);
      return Optional.of(
          new PeerStatus.Backlog(
              out.messages(), out.bytes(), in.messages(), in.bytes(), in.setAside()));
    } catch (FederationException e) {
      return Optional.empty();
    }
  }

  /** Takes in what another process has changed in a {@link NodeBuilder#trustStore}. */
  public void reload() {
    trust.reloadPeers();
  }
}
