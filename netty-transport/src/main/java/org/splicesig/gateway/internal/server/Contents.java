package org.splicesig.gateway.internal.server;

import com.google.common.collect.Sets;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.splicesig.TrustedKeys;
import org.splicesig.VerifyingKey;
import org.splicesig.gateway.internal.directory.Directory;
import org.splicesig.gateway.internal.directory.KeyRing;
import org.splicesig.gateway.internal.directory.OwnKey;
import org.splicesig.gateway.internal.directory.Peer;
import org.splicesig.gateway.internal.directory.Peers;
import org.splicesig.gateway.internal.directory.Tokens;

/**
 * The server's copy of its directory, so that no request touches the disk. One thread reloads it,
 * and each file on its own: one that is damaged holds back no change to another.
 */
public final class Contents {
  private record Pinned(String origin, VerifyingKey key) {}

  private final Directory directory;
  private final String origin;
  private final TrustedKeys trusted = TrustedKeys.empty();
  private final Faults faults = new Faults();
  private final List<Watched> watched = new ArrayList<>();
  private Set<Pinned> pinned = Set.of();
  private volatile Tokens tokens;
  private volatile Peers peers;
  private volatile KeyRing ring;
  private volatile long freeBytes;

  Contents(Directory directory, String origin, KeyRing ring) throws IOException {
    this.directory = directory;
    this.origin = origin;
    this.ring = ring;
    tokens = directory.tokens();
    peers = directory.peers();
    trust(peers, ring);
    measureDisk();
    watch("the tokens", () -> tokens = directory.tokens(), Directory.TOKENS);
    watch("the peers", () -> trust(directory.peers(), this.ring), Directory.PEERS);
    watch(
        "the keys",
        () -> trust(peers, directory.keys().ring()),
        Directory.KEYS,
        Directory.PUBLIC_KEY);
  }

  private void watch(String what, Faults.Step reload, String... names) {
    watched.add(
        new Watched(what, Stream.of(names).map(directory.path()::resolve).toList(), reload));
  }

  /** Takes in whatever has changed. */
  void poll() {
    watched.forEach(files -> files.poll(faults));
    faults.attempt("the disk", this::measureDisk);
  }

  private void measureDisk() throws IOException {
    freeBytes = Files.getFileStore(directory.path()).getUsableSpace();
  }

  /** Revocations go first, so that no key is trusted for an instant that should not be. */
  private void trust(Peers nextPeers, KeyRing nextRing) {
    Set<Pinned> next = new HashSet<>();
    nextPeers.revoked().forEach(key -> trusted.revoke(key.origin(), key.keyId()));
    for (OwnKey key : nextRing.keys()) {
      if (key.revocation() != null) {
        trusted.revoke(origin, key.publicKey().id());
      }
      next.add(new Pinned(origin, key.publicKey()));
    }
    for (Peer peer : nextPeers.peers()) {
      peer.keys().forEach(key -> next.add(new Pinned(peer.origin(), key)));
    }
    Sets.difference(pinned, next).forEach(gone -> trusted.remove(gone.origin(), gone.key().id()));
    next.forEach(pin -> trusted.add(pin.origin(), pin.key()));
    pinned = next;
    peers = nextPeers;
    ring = nextRing;
  }

  /** Returns the live set of this gateway's own keys and its peers'. */
  TrustedKeys trusted() {
    return trusted;
  }

  public Tokens tokens() {
    return tokens;
  }

  public Peers peers() {
    return peers;
  }

  public KeyRing ring() {
    return ring;
  }

  public long freeBytes() {
    return freeBytes;
  }

  /** Returns what could not be read. */
  public Faults faults() {
    return faults;
  }
}
