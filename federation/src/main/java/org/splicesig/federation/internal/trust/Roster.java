package org.splicesig.federation.internal.trust;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyId;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.internal.store.Routing;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.model.Contexts;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.trust.KeyLineage;
import org.splicesig.federation.trust.KeyRing;
import org.splicesig.federation.trust.Peer;
import org.splicesig.federation.trust.PeerList;

/** The peers, and every origin's keys, at one instant. Only {@link #latest} changes. */
public final class Roster implements Routing {
  /** A key under which a message gets a verdict other than {@code unknown-key}. */
  private record Known(String origin, KeyId key, boolean revoked) {}

  private final String origin;
  private final KeyRing ring;
  private final PeerList peers;
  private final Map<String, KeyLineage> lineages = new LinkedHashMap<>();
  private final Map<String, Frame.Keys> documents = new HashMap<>();
  private final Map<String, List<KeyId>> verifying = new HashMap<>();
  private final long version;
  private volatile @Nullable Roster successor;

  /** The version since which each key has been known, and each origin a peer. */
  private final Map<Known, Long> known = new HashMap<>();

  private final Map<String, Long> peerSince = new HashMap<>();
  private final List<KeyId> ownRevoked;
  private final Supplier<SetMultimap<String, KeyId>> voidKeys =
      Suppliers.memoize(this::findVoidKeys);

  Roster(String origin, KeyRing ring, PeerList peers, @Nullable Roster before) {
    version = before == null ? 1 : before.version + 1;
    this.origin = origin;
    this.ring = ring;
    this.peers = peers;
    for (Peer peer : peers.peers()) {
      String name = peer.origin();
      KeyLineage lineage = peers.lineage(peer);
      lineages.put(name, lineage);
      peerSince.put(name, before == null ? version : before.peerSince.getOrDefault(name, version));
      verifying.put(name, lineage.verifying().stream().map(VerifyingKey::id).toList());
      lineage.verifying().forEach(key -> known.put(new Known(name, key.id(), false), version));
      documents.put(
          name,
          Frame.Keys.newest(
              name,
              Lists.transform(peer.endorsements(), it -> it.signed(name, Contexts.ENDORSE)),
              Lists.transform(peer.revocations(), it -> it.signed(name, Contexts.REVOKE))));
    }
    peers.revoked().forEach(key -> known.put(new Known(key.origin(), key.keyId(), true), version));
    ring.keys()
        .forEach(
            key ->
                known.put(
                    new Known(origin, key.publicKey().id(), key.revocation() != null), version));
    if (before != null) {
      known.replaceAll(before.known::getOrDefault);
    }
    documents.put(origin, Frame.Keys.newest(origin, ring.endorsements(), ring.revocations()));
    ownRevoked =
        ring.keys().stream()
            .filter(key -> key.revocation() != null)
            .map(key -> key.publicKey().id())
            .toList();
  }

  @Override
  public String origin() {
    return origin;
  }

  public KeyRing ring() {
    return ring;
  }

  public PeerList peers() {
    return peers;
  }

  public Collection<KeyLineage> lineages() {
    return Collections.unmodifiableCollection(lineages.values());
  }

  /** Returns a peer. This node is none of its own, even if its origin has been added. */
  public Optional<Peer> peer(String name) {
    return Optional.ofNullable(name.equals(origin) ? null : lineages.get(name))
        .map(KeyLineage::peer);
  }

  @Override
  public boolean isPeer(String name) {
    return peer(name).isPresent();
  }

  @Override
  public boolean shares(String name, String conversation) {
    return peer(name).filter(peer -> peer.shares(conversation)).isPresent();
  }

  @Override
  public boolean hasUrl(String name) {
    return peer(name).map(Peer::url).isPresent();
  }

  @Override
  public int compareKeys(String name, KeyId one, KeyId other) {
    KeyLineage lineage = lineages.get(name);
    if (name.equals(origin)) {
      List<KeyId> ids = Lists.transform(ring.keys(), key -> key.publicKey().id());
      return Integer.compare(ids.indexOf(one), ids.indexOf(other));
    } else if (lineage == null || trusts(name, one) != trusts(name, other)) {
      return Boolean.compare(trusts(name, one), trusts(name, other));
    } else if (lineage.descends(one, other) || lineage.descends(other, one)) {
      return lineage.descends(one, other) ? 1 : -1;
    }
    return Integer.compare(rank(name, one), rank(name, other));
  }

  @Override
  public SetMultimap<String, KeyId> voidKeys() {
    return voidKeys.get();
  }

  private SetMultimap<String, KeyId> findVoidKeys() {
    ImmutableSetMultimap.Builder<String, KeyId> all = ImmutableSetMultimap.builder();
    all.putAll(origin, ownRevoked);
    for (PeerList.Revoked revoked : peers.revoked()) {
      all.put(revoked.origin(), revoked.keyId());
      Stream.ofNullable(lineages.get(revoked.origin()))
          .flatMap(lineage -> lineage.keys().stream())
          .filter(key -> isVoid(revoked.origin(), key.id()))
          .forEach(key -> all.put(revoked.origin(), key.id()));
    }
    return all.build();
  }

  /** Returns an origin's key document as JSON, from what is known of it here. */
  public Optional<String> keyDocument(String name) {
    return name.equals(origin)
        ? Optional.of(ring.toDocument(origin))
        : Optional.ofNullable(lineages.get(name)).flatMap(KeyLineage::toDocument);
  }

  /** Returns the endorsements and revocations of an origin; for a stranger, none. */
  public Frame.Keys document(String name) {
    Frame.Keys document = documents.get(name);
    return document == null ? new Frame.Keys(name, List.of(), List.of()) : document;
  }

  /** Returns a number that grows with each change. */
  public long version() {
    return version;
  }

  /**
   * Returns the keys under which a peer's messages can be judged now, and could not be at every
   * version since {@code then}. While its origin is no peer, none can.
   */
  public List<KeyId> keysGained(String peer, long then) {
    long joined = peerSince.getOrDefault(peer, 0L);
    return known.entrySet().stream()
        .filter(since -> joined > 0 && Math.max(joined, since.getValue()) > then)
        .map(since -> since.getKey().key())
        .toList();
  }

  public boolean knows(String name, KeyId key) {
    return known.containsKey(new Known(name, key, false))
        || known.containsKey(new Known(name, key, true));
  }

  /** Returns the keys that verify a peer's messages. */
  public List<KeyId> verifying(String name) {
    return verifying.getOrDefault(name, List.of());
  }

  /** Returns this node's past keys that are revoked, or that a peer has not named as trusted. */
  public List<KeyId> ownStale(List<KeyId> trusted) {
    Set<KeyId> named = Set.copyOf(trusted);
    return ring.keys().stream()
        .map(key -> key.publicKey().id())
        .filter(id -> !id.equals(ring.current().id()))
        .filter(id -> ownRevoked.contains(id) || !(named.isEmpty() || named.contains(id)))
        .toList();
  }

  List<KeyId> ownRevoked() {
    return ownRevoked;
  }

  @Override
  public KeyLineage.Standing standing(String name, KeyId key) {
    if (known.containsKey(new Known(name, key, true))) {
      return KeyLineage.Standing.REVOKED;
    }
    if (name.equals(origin) && ring.find(key).isPresent()) {
      return ring.current().id().equals(key)
          ? KeyLineage.Standing.TRUSTED
          : KeyLineage.Standing.RETIRED;
    }
    KeyLineage lineage = lineages.get(name);
    return lineage == null ? KeyLineage.Standing.UNKNOWN : lineage.standing(key);
  }

  /** Returns why the link from {@code carrier} may not bring a message of {@code author}, if so. */
  public Optional<String> objection(String carrier, String author, String conversation) {
    if (conversation.startsWith(Contexts.RESERVED)) {
      return Optional.of("contexts under " + Contexts.RESERVED + " belong to the protocol");
    }
    // The author's prefixes count too, or it could have another node write for it.
    return Stream.of(carrier, author)
        .filter(name -> peer(name).filter(peer -> !peer.shares(conversation)).isPresent())
        .findFirst()
        .map(name -> "a conversation is outside the prefixes of " + name);
  }

  /**
   * Throws unless each destination is a peer with a URL that shares the conversation, if one is
   * given.
   *
   * @param index of the message in its request, for the error; negative for none
   */
  public void requireDestinations(List<String> to, @Nullable String conversation, int index) {
    for (String name : to) {
      Peer peer = peer(name).orElse(null);
      if (peer == null || peer.url() == null) {
        String cause = peer == null ? " is not a peer" : " is a peer, but has no URL to send to";
        throw refusal(FederationException.Reason.UNKNOWN_PEER, index, name + cause);
      }
      if (conversation != null && !peer.shares(conversation)) {
        throw refusal(
            FederationException.Reason.NOT_SHARED,
            index,
            "the conversation is outside the prefixes of " + name);
      }
    }
  }

  private static FederationException refusal(
      FederationException.Reason reason, int index, String cause) {
    return new FederationException(reason, (index < 0 ? "" : "messages[" + index + "]: ") + cause);
  }

  @Override
  public boolean isCurrent() {
    return successor == null;
  }

  @Override
  public Roster latest() {
    Roster latest = this;
    for (Roster next = successor; next != null; next = next.successor) {
      latest = next;
    }
    return latest;
  }

  void supersede(Roster next) {
    successor = next;
  }
}
