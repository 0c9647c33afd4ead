package org.splicesig.internal.verify;

import org.splicesig.KeyStatus;
import org.splicesig.Verdict;
import org.splicesig.internal.value.Proof;

/** The verdicts that come from a key, whatever the signature. */
final class Verdicts {
  private Verdicts() {}

  /** Returns the verdict for a key that is revoked, or else is taken as unknown. */
  static Verdict untrusted(KeyStatus status, Proof proof) {
    return status == KeyStatus.Untrusted.REVOKED
        ? new Verdict.Revoked(proof.tree().origin(), proof.keyId())
        : new Verdict.UnknownKey(proof.tree().origin(), proof.keyId());
  }

  /** Returns the verdict on an entry that was admitted under a key which has ceased to stand. */
  static Verdict withdrawn(KeyStatus status, Proof proof, boolean hasResolver) {
    return hasResolver && status != KeyStatus.Untrusted.REVOKED
        ? undecided(proof, "it was removed, and the resolver has not been asked")
        : untrusted(status, proof);
  }

  /** Returns the verdict when a lookup has failed, or could not be made. */
  static Verdict undecided(Proof proof, String why) {
    var usual = new Verdict.UnknownKey(proof.tree().origin(), proof.keyId());
    return new Verdict.UnknownKey(usual.origin(), usual.keyId(), usual.reason() + ": " + why, true);
  }

  /** A key that throws has judged nothing, so the verdict is the one that is worth a retry. */
  static Verdict unusableKey(Proof proof, Exception failure) {
    return new Verdict.UnknownKey(
        proof.tree().origin(),
        proof.keyId(),
        "key " + proof.keyId() + " could not be used: " + failure,
        true);
  }
}
