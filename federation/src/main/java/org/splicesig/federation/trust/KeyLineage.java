package org.splicesig.federation.trust;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyId;
import org.splicesig.VerifyingKey;

/**
 * How each of a peer's keys stands. Trust starts at a pinned key and follows its first endorsement,
 * and that key's, until it meets one that is revoked.
 */
public final class KeyLineage {
  /** What a key may do. */
  public enum Standing {
    /** Verifies messages, and opens links. */
    TRUSTED,
    /** Has a successor: verifies messages, and opens no link. */
    RETIRED,
    REVOKED,
    /** Was trusted only through a key that is now revoked. */
    DROPPED,
    UNKNOWN;

    @Override
    public String toString() {
      return Ascii.toLowerCase(name());
    }
  }

  private final Peer peer;
  private final Set<KeyId> revoked;
  private final Map<KeyId, VerifyingKey> successors = new HashMap<>();
  private final Map<KeyId, VerifyingKey> known = new LinkedHashMap<>();
  private final List<KeyStatement> rivals = new ArrayList<>();

  private final Set<KeyId> trusted = new HashSet<>();

  KeyLineage(Peer peer, Set<KeyId> revoked) {
    this.peer = peer;
    this.revoked = revoked;
    peer.keys().forEach(key -> known.putIfAbsent(key.id(), key));
    for (KeyStatement endorsement : peer.endorsements()) {
      VerifyingKey key = endorsement.publicKey();
      if (successors.putIfAbsent(endorsement.by(), key) == null) {
        known.putIfAbsent(key.id(), key);
      } else {
        rivals.add(endorsement);
      }
    }
    for (VerifyingKey pin : peer.keys()) {
      line(pin.id()).stream().takeWhile(id -> !revoked.contains(id)).forEach(trusted::add);
    }
  }

  /** Returns a key and its successors, in order. */
  private Set<KeyId> line(KeyId first) {
    Set<KeyId> line = new LinkedHashSet<>();
    for (KeyId id = first; id != null && line.add(id); ) {
      VerifyingKey next = successors.get(id);
      id = next == null ? null : next.id();
    }
    return line;
  }

  public Peer peer() {
    return peer;
  }

  /** Returns the pinned keys and their successors, however they stand. */
  public Collection<VerifyingKey> keys() {
    return Collections.unmodifiableCollection(known.values());
  }

  /** Returns the keys that verify messages. */
  public List<VerifyingKey> verifying() {
    return keys().stream().filter(key -> trusted.contains(key.id())).toList();
  }

  public Standing standing(KeyId id) {
    if (revoked.contains(id)) {
      return Standing.REVOKED;
    }
    if (trusted.contains(id)) {
      return successors.containsKey(id) ? Standing.RETIRED : Standing.TRUSTED;
    }
    return known.containsKey(id) ? Standing.DROPPED : Standing.UNKNOWN;
  }

  /**
   * Returns the key document of the newest trusted key and those that it descends from, as the
   * peer's own statements give it; nothing if no key is trusted.
   */
  public Optional<String> toDocument() {
    List<VerifyingKey> current =
        keys().stream().filter(key -> standing(key.id()) == Standing.TRUSTED).toList();
    if (current.isEmpty()) {
      return Optional.empty();
    }
    KeyId newest = current.get(current.size() - 1).id();
    List<OwnKey> line =
        keys().stream()
            .filter(key -> key.id().equals(newest) || descends(newest, key.id()))
            .sorted(Comparator.comparingInt(key -> -line(key.id()).size()))
            .map(
                key ->
                    new OwnKey(
                        key,
                        statement(
                            peer.endorsements().stream()
                                .filter(it -> key.equals(successors.get(it.by()))),
                            key),
                        statement(
                            peer.revocations().stream().filter(it -> descends(it.by(), key.id())),
                            key)))
            .toList();
    return Optional.of(new KeyRing(line).toDocument(peer.origin()));
  }

  private OwnKey.@Nullable Signature statement(Stream<KeyStatement> all, VerifyingKey about) {
    return all.filter(it -> it.publicKey().equals(about))
        .map(it -> new OwnKey.Signature(peer.origin(), it.signature()))
        .findFirst()
        .orElse(null);
  }

  /** Returns a line for each thing that only the operator can settle, until it is settled. */
  public List<String> alarms() {
    Stream<String> disputes =
        peer.revocations().stream()
            .filter(it -> !revoked.contains(it.by()) && !revoked.contains(it.publicKey().id()))
            .map(
                it ->
                    "key %s of %s says that %s is revoked, but does not descend from it: ask the peer, and revoke one of the two"
                        .formatted(it.by(), peer.origin(), it.publicKey().id()));
    return Stream.concat(rivalries(), disputes).toList();
  }

  private Stream<String> rivalries() {
    return rivals.stream()
        .filter(rival -> !revoked.contains(rival.by()))
        .map(
            rival ->
                "key %s of %s has endorsed both %s and %s, so it may be stolen: revoke it, and pin the right one"
                    .formatted(
                        rival.by(),
                        peer.origin(),
                        requireNonNull(successors.get(rival.by())).id(),
                        rival.publicKey().id()));
  }

  /** Returns whether an endorsement would be news: a trusted key's first, or its second. */
  boolean wantsEndorsement(KeyId by, KeyId subject) {
    VerifyingKey first = successors.get(by);
    return trusted.contains(by)
        && !by.equals(subject)
        && (first == null
            || (!first.id().equals(subject)
                && rivals.stream().noneMatch(it -> it.by().equals(by))));
  }

  /**
   * Returns whether one key follows from another by endorsements, and so may revoke it. Nothing
   * else shows which of two keys is the newer, and a stolen old key must not revoke the one in use.
   */
  public boolean descends(KeyId by, KeyId subject) {
    return line(subject).contains(by) && !line(by).contains(subject);
  }

  /**
   * Returns whether a revocation would be news: a key's first that takes effect, or that does not.
   */
  boolean wantsRevocation(KeyId by, KeyId subject) {
    boolean binds = descends(by, subject);
    return trusted.contains(by)
        && known.containsKey(subject)
        && !line(by).contains(subject)
        && peer.revocations().stream()
            .noneMatch(
                it ->
                    it.publicKey().id().equals(subject)
                        && (!binds || (revoked.contains(subject) && descends(it.by(), subject))));
  }
}
