package org.splicesig.internal.format;

import static org.splicesig.internal.tree.Hasher.SALT;

import org.splicesig.internal.tree.Siblings;

/**
 * The signatures of 16 neighbouring leaves that have the same splices. They differ only in the
 * leaf's last bits, its salt and the stubs inside their subtree, so each is a copy of the first
 * with those written over. It holds nothing of the signer's tree. Immutable.
 */
public final class Stencil {
  private final byte[] firstProof;
  private final byte[] rootSignature;
  private final int leafAt;
  private final int saltAt;
  private final int innerStubsAt;
  private final Siblings siblings;
  private final byte[] salts;

  Stencil(
      byte[] firstProof,
      byte[] rootSignature,
      int leafAt,
      int saltAt,
      int innerStubsAt,
      Siblings siblings,
      byte[] salts) {
    this.firstProof = firstProof;
    this.rootSignature = rootSignature;
    this.leafAt = leafAt;
    this.saltAt = saltAt;
    this.innerStubsAt = innerStubsAt;
    this.siblings = siblings;
    this.salts = salts;
  }

  /** Returns the length of each signature. */
  public int length() {
    return firstProof.length + SignatureWriter.fieldLength(rootSignature.length);
  }

  /** Returns the root signature, which the caller must not change. */
  public byte[] rootSignature() {
    return rootSignature;
  }

  /** Writes the signature of the subtree's leaf number {@code place}. */
  public byte[] write(int place) {
    return moveTo(place, SignatureWriter.withRootSignature(firstProof, rootSignature));
  }

  /** Writes that signature without its root signature. */
  public byte[] writeProof(int place) {
    return moveTo(place, firstProof.clone());
  }

  private byte[] moveTo(int place, byte[] signature) {
    signature[leafAt] |= (byte) place;
    System.arraycopy(salts, place * SALT, signature, saltAt, SALT);
    siblings.writeStubs(place, signature, innerStubsAt);
    return signature;
  }
}
