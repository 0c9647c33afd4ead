package org.splicesig.federation.internal.link;

import com.google.common.collect.Sets;
import com.google.protobuf.ByteString;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignedMessage;
import org.splicesig.Verdict;
import org.splicesig.Verifier;
import org.splicesig.federation.internal.link.protocol.Credentials;
import org.splicesig.federation.internal.link.protocol.LinkException;
import org.splicesig.federation.internal.send.NodeSigner;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.trust.LiveTrust;
import org.splicesig.federation.internal.trust.Roster;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.trust.KeyLineage;
import org.splicesig.federation.trust.PeerList;

/** This node's key and its peers' keys, as the ends of a link need them. */
final class NodeCredentials implements Credentials {
  private static final Logger LOG = LoggerFactory.getLogger(NodeCredentials.class);

  private final Store store;
  private final LiveTrust trust;
  private final NodeSigner signer;
  private final Verifier verifier;
  private final RandomGenerator random;

  NodeCredentials(Store store, LiveTrust trust, NodeSigner signer, RandomGenerator random) {
    this.store = store;
    this.trust = trust;
    this.signer = signer;
    this.random = random;
    verifier = Verifier.of(trust.keys());
  }

  @Override
  public String origin() {
    return trust.roster().origin();
  }

  @Override
  public ByteString nonce() {
    byte[] nonce = new byte[Frame.NONCE_BYTES];
    random.nextBytes(nonce);
    return ByteString.copyFrom(nonce);
  }

  @Override
  public ByteString sign(Message message) {
    return ByteString.copyFrom(
        signer.signAndWait(List.of(Outgoing.of(message))).cut(0).signature());
  }

  @Override
  public Frame.Keys document(String origin) {
    return trust.roster().document(origin);
  }

  /** One at a time, so that no link opens while another is halfway through the same revocation. */
  @Override
  public synchronized void learn(Frame.Keys document) throws LinkException, MalformedException {
    String origin = document.origin();
    Roster roster = trust.roster();
    PeerList learned =
        roster.peer(origin).isEmpty() ? roster.peers() : learn(roster.peers(), document);
    if (learned.equals(roster.peers())) {
      return;
    }
    // Only keys that were still trusted: what came under the others has been signed again already.
    List<KeyId> revoked =
        roster.verifying(origin).stream().filter(key -> learned.isRevoked(origin, key)).toList();
    // Before the revocation is stored, or a crash in between would skip this for good; and after,
    // for what an old link has stored meanwhile.
    revoked.forEach(key -> store.supersede(origin, key));
    try {
      trust.changePeers(
          stored -> stored.equals(roster.peers()) ? learned : learnAgain(stored, document));
    } catch (FederationException e) {
      LOG.error("the new keys of {} cannot be stored: {}", origin, e.getMessage());
      throw new LinkException("new keys cannot be stored");
    }
    revoked.forEach(key -> store.supersede(origin, key));
    LOG.info("{} has changed its keys", origin);
    Sets.difference(Set.copyOf(learned.revoked()), Set.copyOf(roster.peers().revoked()))
        .forEach(key -> LOG.warn("{} has revoked its key {}", origin, key.keyId()));
    learned.lineage(learned.find(origin).orElseThrow()).alarms().forEach(LOG::error);
  }

  private static PeerList learn(PeerList peers, Frame.Keys document) throws MalformedException {
    return peers.learn(document.origin(), document.endorsements(), document.revocations());
  }

  /** The operator has changed the peers meanwhile. */
  private static PeerList learnAgain(PeerList peers, Frame.Keys document) {
    try {
      return learn(peers, document);
    } catch (MalformedException e) {
      throw new IllegalArgumentException(e);
    }
  }

  @Override
  public List<KeyId> verifying(String origin) {
    return trust.roster().verifying(origin);
  }

  @Override
  public Verdict verify(SignedMessage signed) {
    return verifier.verify(signed);
  }

  @Override
  public void requireCurrent(String origin, KeyId key) throws LinkException {
    KeyLineage.Standing standing = trust.roster().standing(origin, key);
    if (standing != KeyLineage.Standing.TRUSTED) {
      throw new LinkException(
          "key %s of %s is %s, and opens no link".formatted(key, origin, standing));
    }
  }
}
