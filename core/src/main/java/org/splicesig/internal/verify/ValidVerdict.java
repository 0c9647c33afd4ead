package org.splicesig.internal.verify;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.splicesig.Cutter;
import org.splicesig.KeyId;
import org.splicesig.MessageId;
import org.splicesig.Signed;
import org.splicesig.SignedMessage;
import org.splicesig.Verdict;
import org.splicesig.VerifyingKey;
import org.splicesig.internal.tree.Splice;
import org.splicesig.internal.value.Anchor;
import org.splicesig.internal.value.Proof;

/** Holds the message's own proof and O(log n) more, and nothing of the verifier that made it. */
public final class ValidVerdict implements Verdict.Valid {
  private final Proof proof;
  private final Anchor anchor;
  private final @Nullable Splice bridge;

  /** Takes a {@code bridge} from the proof's root to the anchor's, or null if they are one. */
  ValidVerdict(Proof proof, Anchor anchor, @Nullable Splice bridge) {
    this.proof = proof;
    this.anchor = anchor;
    this.bridge = bridge;
  }

  Anchor anchor() {
    return anchor;
  }

  @Override
  public String name() {
    return "valid";
  }

  @Override
  public String reason() {
    return "signed by key " + keyId() + " of " + origin();
  }

  @Override
  public String origin() {
    return proof.tree().origin();
  }

  @Override
  public KeyId keyId() {
    return proof.keyId();
  }

  @Override
  public VerifyingKey key() {
    return anchor.key();
  }

  @Override
  public List<MessageId> ids() {
    return IntStream.range(0, proof.count()).mapToObj(proof::id).toList();
  }

  @Override
  public Signed evidence() {
    return proof.evidence(anchor, bridge);
  }

  @Override
  public List<SignedMessage> splitEvidence() {
    Signed evidence = evidence();
    return evidence instanceof SignedMessage one
        ? List.of(one)
        : Cutter.ofWellFormed(evidence).split();
  }

  @Override
  public String toString() {
    return "Valid[origin=" + origin() + ", keyId=" + keyId() + "]";
  }
}
