package org.splicesig.federation.trust;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.SignedMessage;
import org.splicesig.TrustedKeys;
import org.splicesig.Verdict;
import org.splicesig.Verifier;
import org.splicesig.VerifyingKey;

/**
 * Takes in a peer's key document, which anybody may have made. A statement's signature is checked
 * only if it would be news, and the first that fails ends the work, so a forged document costs one
 * check.
 */
final class KeyLearning {
  /** The most endorsements that are followed for one peer. */
  static final int MAX_ENDORSEMENTS = 1024;

  private KeyLearning() {}

  /**
   * Returns the peers with all that follows from the trusted keys of {@code origin}.
   *
   * @throws MalformedException if a statement is forged, or names a key that cannot be used
   */
  static PeerList learn(
      PeerList before,
      String origin,
      List<SignedMessage> endorsements,
      List<SignedMessage> revocations)
      throws MalformedException {
    Peer peer = before.find(origin).orElse(null);
    if (peer == null) {
      return before;
    }
    KeyLineage lineage = before.lineage(peer);
    for (SignedMessage signed : endorsements) {
      if (peer.endorsements().size() < MAX_ENDORSEMENTS
          && lineage.wantsEndorsement(signed.inspect().keyId(), subject(signed))) {
        peer = peer.withEndorsement(check(signed, lineage));
        lineage = before.lineage(peer);
      }
    }
    // All are judged by the trust that there was: the first may drop the key that signed the rest.
    List<PeerList.Revoked> revoked = new ArrayList<>();
    for (SignedMessage signed : revocations) {
      KeyId by = signed.inspect().keyId();
      var key = new PeerList.Revoked(origin, subject(signed));
      if (!revoked.contains(key) && lineage.wantsRevocation(by, key.keyId())) {
        peer = peer.withRevocation(check(signed, lineage));
        lineage = before.lineage(peer);
        if (lineage.descends(by, key.keyId())) {
          revoked.add(key);
        }
      }
    }
    return before.replacing(
        peer, Stream.concat(before.revoked().stream(), revoked.stream()).toList());
  }

  private static KeyId subject(SignedMessage statement) {
    return KeyId.ofEncodedKey(statement.message().bytes().orElseThrow());
  }

  private static KeyStatement check(SignedMessage signed, KeyLineage lineage)
      throws MalformedException {
    TrustedKeys keys = TrustedKeys.empty();
    lineage.verifying().forEach(key -> keys.add(signed.origin(), key));
    if (!(Verifier.of(keys).verify(signed) instanceof Verdict.Valid valid)) {
      throw new MalformedException("a statement about a key is forged");
    }
    byte[] encoded = signed.message().bytes().orElseThrow();
    VerifyingKey key;
    try {
      key = VerifyingKey.decode(encoded);
    } catch (IllegalArgumentException e) {
      throw new MalformedException("a statement names a key that cannot be used");
    }
    if (!Arrays.equals(key.encoded(), encoded)
        || lineage.keys().stream().anyMatch(it -> it.id().equals(key.id()) && !it.equals(key))) {
      throw new MalformedException("a statement's key is not in its one encoding, or reuses an id");
    }
    return new KeyStatement(
        key, valid.keyId(), Base64.getEncoder().encodeToString(valid.evidence().signature()));
  }
}
