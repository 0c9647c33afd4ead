package org.splicesig.fuzz;

import static org.splicesig.fuzz.Checks.require;
import static org.splicesig.fuzz.Checks.requireEqual;
import static org.splicesig.fuzz.Checks.requireOneLine;

import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.splicesig.KeyStatus;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.SimpleSigner;
import org.splicesig.TrustedKeys;
import org.splicesig.Verifier;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.internal.wire.Frames;
import org.splicesig.federation.model.Contexts;
import org.splicesig.federation.trust.KeyStatement;
import org.splicesig.federation.trust.Peer;
import org.splicesig.federation.trust.PeerList;
import org.splicesig.sim.internal.cost.SeededRandom;

/** A peer's key document, from its bytes to the trust that follows from it. */
public final class KeyDocumentTarget implements Target {
  private static final SigningKey PINNED = Samples.KEY;
  private static final SigningKey SECOND = Samples.key(2);
  private static final SigningKey THIRD = Samples.key(3);
  private static final SigningKey STRANGER = Samples.key(4);

  /** Pinned too, but no kin of the others: it can dispute a key, and not revoke it. */
  private static final SigningKey RIVAL = Samples.key(5);

  private static final List<VerifyingKey> PINS =
      List.of(PINNED.verifyingKey(), RIVAL.verifyingKey());

  private static final PeerList BEFORE =
      new PeerList(
          List.of(new Peer(Samples.ORIGIN, "https://a.example", List.of("room"), PINS)), List.of());

  /** Two rotations, and the revocation of the key between them. */
  static Frame.Keys genuine() {
    return new Frame.Keys(
        Samples.ORIGIN,
        List.of(state(PINNED, Contexts.ENDORSE, SECOND), state(SECOND, Contexts.ENDORSE, THIRD)),
        List.of(state(THIRD, Contexts.REVOKE, SECOND)));
  }

  /** Returns the peers once the genuine document is learnt. */
  public static PeerList learnt() throws MalformedException {
    return learn(genuine());
  }

  private static PeerList learn(Frame.Keys keys) throws MalformedException {
    return BEFORE.learn(keys.origin(), keys.endorsements(), keys.revocations());
  }

  private static SignedMessage state(SigningKey by, String context, SigningKey about) {
    try (SignQueue.Manual signer =
        SimpleSigner.builder(Samples.ORIGIN, by).random(new SeededRandom(0)).manual()) {
      Message message = Message.of(about.verifyingKey().encoded(), context);
      return Samples.signAll(signer, List.of(Outgoing.of(message))).cut(0);
    }
  }

  @Override
  public List<byte[]> seeds() {
    Frame.Keys genuine = genuine();
    List<SignedMessage> misleading =
        List.of(
            state(STRANGER, Contexts.ENDORSE, STRANGER),
            state(STRANGER, Contexts.REVOKE, PINNED),
            state(PINNED, Contexts.REVOKE, THIRD),
            state(RIVAL, Contexts.REVOKE, PINNED),
            state(PINNED, "room", STRANGER),
            state(THIRD, "room", PINNED));
    List<Frame.Keys> documents = new ArrayList<>(List.of(genuine));
    for (SignedMessage statement : misleading) {
      documents.add(new Frame.Keys(Samples.ORIGIN, List.of(statement), genuine.revocations()));
      documents.add(new Frame.Keys(Samples.ORIGIN, genuine.endorsements(), List.of(statement)));
    }
    return documents.stream().map(keys -> Frames.encode(keys).toByteArray()).toList();
  }

  @Override
  public boolean run(Input input) {
    PeerList after;
    try {
      if (!(Frames.decode(ByteString.copyFrom(input.rest())) instanceof Frame.Keys keys)) {
        return false;
      }
      after = learn(keys);
    } catch (MalformedException e) {
      requireOneLine(e.reason());
      return false;
    }
    requireEqual(1, after.peers().size(), "no document adds a peer");
    Peer peer = after.peers().get(0);
    requireEqual(PINS, peer.keys(), "no document changes a pin");
    TrustedKeys own = TrustedKeys.empty();
    Stream.of(PINNED, SECOND, THIRD, RIVAL)
        .forEach(key -> own.add(Samples.ORIGIN, key.verifyingKey()));
    for (VerifyingKey key : after.lineage(peer).keys()) {
      require(
          own.status(Samples.ORIGIN, key.id()) instanceof KeyStatus.Trusted,
          "a key is known only by an endorsement");
    }
    for (PeerList.Revoked revoked : after.revoked()) {
      requireEqual(SECOND.verifyingKey().id(), revoked.keyId(), "only a successor revokes");
    }
    requireProven(peer.endorsements(), Contexts.ENDORSE, own);
    requireProven(peer.revocations(), Contexts.REVOKE, own);
    return !after.equals(BEFORE);
  }

  private static void requireProven(List<KeyStatement> kept, String context, TrustedKeys keys) {
    for (KeyStatement statement : kept) {
      require(
          Verifier.of(keys, 0).verify(statement.signed(Samples.ORIGIN, context)).isValid(),
          "a statement that is kept can be passed on");
    }
  }
}
