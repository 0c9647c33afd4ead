package org.splicesig.federation.trust;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyDocument;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.SignedMessage;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.model.Contexts;

/**
 * The peers, and the keys that are revoked. A revocation outlives its peer, so that the key cannot
 * come back.
 */
public record PeerList(List<Peer> peers, List<Revoked> revoked) {
  /** A key that must never again be trusted for an origin. */
  public record Revoked(String origin, KeyId keyId) {
    public Revoked {
      origin = Contexts.origin(origin);
      requireNonNull(keyId);
    }
  }

  public PeerList {
    peers = peers.stream().sorted(Comparator.comparing(Peer::origin)).toList();
    revoked = List.copyOf(new LinkedHashSet<>(revoked));
  }

  public KeyLineage lineage(Peer peer) {
    return new KeyLineage(
        peer,
        revoked.stream()
            .filter(key -> key.origin().equals(peer.origin()))
            .map(Revoked::keyId)
            .collect(Collectors.toSet()));
  }

  public boolean isRevoked(String origin, KeyId keyId) {
    return revoked.contains(new Revoked(origin, keyId));
  }

  /** Adds a peer, or pins more keys for one that is there. */
  public PeerList with(Peer peer) {
    for (VerifyingKey key : peer.keys()) {
      if (isRevoked(peer.origin(), key.id())) {
        throw new IllegalArgumentException(
            "key " + key.id() + " of " + peer.origin() + " has been revoked, which is for good");
      }
    }
    List<Peer> all = others(peer.origin());
    all.add(find(peer.origin()).map(known -> known.updated(peer)).orElse(peer));
    return new PeerList(all, revoked);
  }

  PeerList replacing(Peer peer, List<Revoked> allRevoked) {
    List<Peer> all = others(peer.origin());
    all.add(peer);
    return new PeerList(all, allRevoked);
  }

  public PeerList without(String origin) {
    return new PeerList(others(get(origin).origin()), revoked);
  }

  /** Revokes one of a peer's keys, or with no id all of them. */
  public PeerList revoking(String origin, Optional<KeyId> keyId) {
    List<KeyId> ids = lineage(get(origin)).keys().stream().map(VerifyingKey::id).toList();
    if (keyId.isPresent() && !ids.contains(keyId.get())) {
      throw new IllegalArgumentException(
          origin + " has no key " + keyId.get() + "; its keys are " + ids);
    }
    List<Revoked> all = new ArrayList<>(revoked);
    keyId.map(List::of).orElse(ids).forEach(id -> all.add(new Revoked(origin, id)));
    return new PeerList(peers, all);
  }

  private Peer get(String origin) {
    return find(Contexts.origin(origin))
        .orElseThrow(() -> new IllegalArgumentException("there is no peer " + origin));
  }

  public Optional<Peer> find(String origin) {
    return peers.stream().filter(peer -> peer.origin().equals(origin)).findFirst();
  }

  private List<Peer> others(String origin) {
    return new ArrayList<>(peers.stream().filter(peer -> !peer.origin().equals(origin)).toList());
  }

  /**
   * Follows those of an origin's endorsements and revocations, which anybody may have passed on,
   * that its trusted keys have signed.
   *
   * @throws MalformedException if one is forged, or names a key that cannot be used
   */
  public PeerList learn(
      String origin, List<SignedMessage> endorsements, List<SignedMessage> revocations)
      throws MalformedException {
    return KeyLearning.learn(this, origin, endorsements, revocations);
  }

  /**
   * Adds the origin of a key document that the operator vouches for: its keys are pinned, and its
   * revocations hold for good. A retired key that has endorsed no successor, such as one that was
   * lost, is left out, since it could open links.
   */
  public PeerList with(KeyDocument document, @Nullable String url, List<String> prefixes) {
    String origin = document.origin();
    try {
      Set<KeyId> endorsers = new HashSet<>();
      for (SignedMessage endorsement : document.endorsements()) {
        endorsers.add(endorsement.inspect().keyId());
      }
      // A current key that has been revoked here stays in, to be refused by name.
      List<VerifyingKey> pins =
          document.keys().stream()
              .filter(
                  it ->
                      it.status() != KeyDocument.Status.RETIRED
                          || endorsers.contains(it.key().id()))
              .filter(
                  it ->
                      it.status() == KeyDocument.Status.CURRENT
                          || !isRevoked(origin, it.key().id()))
              .map(KeyDocument.ListedKey::key)
              .toList();
      // The revoked keys are revoked last, so that the statements which they signed can be checked.
      PeerList learned =
          with(new Peer(origin, url, prefixes, pins))
              .learn(origin, document.endorsements(), document.revocations());
      List<Revoked> all = new ArrayList<>(learned.revoked);
      document.revoked().forEach(id -> all.add(new Revoked(origin, id)));
      return new PeerList(learned.peers, all);
    } catch (MalformedException e) {
      throw new IllegalArgumentException("the key document is refused: " + e.reason(), e);
    }
  }
}
