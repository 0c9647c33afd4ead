package org.splicesig.spring.internal;

import static org.splicesig.spring.internal.PropertyException.get;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.KeyId;
import org.splicesig.TrustedKeys;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.Peers;
import org.splicesig.federation.model.Contexts;
import org.splicesig.federation.trust.KeyLineage;
import org.splicesig.federation.trust.KeyLineage.Standing;
import org.splicesig.federation.trust.Peer;
import org.splicesig.spring.internal.SplicesigProperties.PeerGroup;
import org.splicesig.spring.internal.SplicesigProperties.UnlistedPeers;

/** The origins and keys that {@code splicesig.peers} lists. */
public final class ConfiguredPeers {
  private static final Logger LOG = LoggerFactory.getLogger(ConfiguredPeers.class);

  /** A peer, with the name of its properties, such as {@code splicesig.peers[0]}. */
  private record Listed(String name, Peer peer, List<KeyId> revoked) {}

  private final Map<String, Listed> byOrigin = new LinkedHashMap<>();

  private ConfiguredPeers() {}

  /** Reads them all, so that a mistake in the last is found before the first is stored. */
  public static ConfiguredPeers read(SplicesigProperties properties) {
    var peers = new ConfiguredPeers();
    for (PeerGroup group : properties.peers()) {
      Listed listed = read("splicesig.peers[" + peers.byOrigin.size() + "]", group);
      String origin = listed.peer().origin();
      if (origin.equalsIgnoreCase(properties.origin())) {
        throw new PropertyException(listed.name() + ".origin", origin + " is splicesig.origin");
      }
      if (peers.byOrigin.put(origin, listed) != null) {
        throw new PropertyException(listed.name() + ".origin", origin + " is listed twice");
      }
    }
    return peers;
  }

  private static Listed read(String name, PeerGroup group) {
    String given = group.origin();
    if (given == null) {
      throw new PropertyException(name + ".origin", "set it to the name that the peer signs as");
    }
    if (group.keys().isEmpty()) {
      throw new PropertyException(name + ".keys", "set it to the peer's public key");
    }
    String origin = get(name + ".origin", () -> Contexts.origin(given));
    List<VerifyingKey> keys =
        group.keys().stream().map(key -> get(name + ".keys", () -> readKey(key))).toList();
    List<String> prefixes =
        get(
            name + ".prefixes",
            () -> group.prefixes().stream().map(Contexts::conversation).toList());
    return new Listed(
        name,
        get(name + ".url", () -> new Peer(origin, group.url(), prefixes, keys)),
        get(name + ".revoked-keys", () -> group.revokedKeys().stream().map(KeyId::parse).toList()));
  }

  private static VerifyingKey readKey(String fileOrText) throws IOException {
    return fileOrText.contains("-----BEGIN")
        ? VerifyingKey.parse(fileOrText)
        : VerifyingKey.read(Path.of(fileOrText));
  }

  /** Trusts their keys, for an application with no node. */
  public void addTo(TrustedKeys keys) {
    byOrigin.forEach(
        (origin, listed) -> {
          listed.revoked().forEach(id -> keys.revoke(origin, id));
          listed.peer().keys().forEach(key -> keys.add(origin, key));
        });
  }

  /** Stores them as a node's peers, and sees that the store trusts nothing else unasked. */
  void addTo(Peers peers, UnlistedPeers unlisted) {
    if (unlisted != UnlistedPeers.KEEP) {
      for (KeyLineage stored : peers.list()) {
        String origin = stored.peer().origin();
        Listed listed = byOrigin.get(origin);
        if (listed != null) {
          requireListedKeys(stored, listed);
        } else if (unlisted == UnlistedPeers.REMOVE) {
          peers.remove(origin);
          LOG.info("{} is no longer in splicesig.peers, and has been removed", origin);
        } else {
          throw new PropertyException(
              "splicesig.peers",
              "the store trusts %s, which is not listed: list it, or set splicesig.node.unlisted-peers to remove, or to keep if the application adds peers itself"
                  .formatted(origin));
        }
      }
    }
    byOrigin.values().forEach(listed -> store(listed, peers));
  }

  /** A key that has endorsed a successor may be left out, since the peer itself has moved on. */
  private static void requireListedKeys(KeyLineage stored, Listed listed) {
    for (VerifyingKey key : stored.peer().keys()) {
      if (stored.standing(key.id()) == Standing.TRUSTED
          && !listed.peer().keys().contains(key)
          && !listed.revoked().contains(key.id())) {
        throw new PropertyException(
            listed.name() + ".keys",
            "the store also trusts the key %s of %s: list it, or put that id in %s.revoked-keys"
                .formatted(key.id(), listed.peer().origin(), listed.name()));
      }
    }
  }

  private static void store(Listed listed, Peers peers) {
    Peer peer = listed.peer();
    String[] prefixes = peer.prefixes().toArray(String[]::new);
    for (VerifyingKey key : peer.keys()) {
      // A peer can revoke its own key, and that must not keep this application from starting.
      if (standing(peers, peer.origin(), key.id()) == Standing.REVOKED) {
        LOG.warn("{}.keys: the key {} has been revoked, and stays so", listed.name(), key.id());
      } else {
        PropertyException.set(
            listed.name() + ".keys", key, it -> peers.add(peer.origin(), peer.url(), it, prefixes));
      }
    }
    for (KeyId id : listed.revoked()) {
      switch (standing(peers, peer.origin(), id)) {
        case TRUSTED, RETIRED, DROPPED -> peers.revoke(peer.origin(), id);
        case UNKNOWN ->
            LOG.warn("{}.revoked-keys: {} has no key {} here", listed.name(), peer.origin(), id);
        case REVOKED -> {}
      }
    }
  }

  private static Standing standing(Peers peers, String origin, KeyId id) {
    return find(peers, origin).map(keys -> keys.standing(id)).orElse(Standing.UNKNOWN);
  }

  static Optional<KeyLineage> find(Peers peers, String origin) {
    return peers.list().stream().filter(each -> each.peer().origin().equals(origin)).findFirst();
  }
}
