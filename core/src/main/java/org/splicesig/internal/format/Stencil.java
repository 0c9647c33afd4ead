package org.splicesig.internal.format;

import static org.splicesig.internal.tree.Hasher.SALT;

import java.util.Arrays;
import org.splicesig.internal.tree.Siblings;

/**
 * The signatures of the leaves of a small subtree that have the same splices. They differ only in
 * the leaf's last bits, its salt and the stubs inside their subtree, so each is a copy of the first
 * with those written over. It holds nothing of the signer's tree. Immutable.
 */
public final class Stencil {
  /** A root signature up to this long is kept in {@link #first}, so that one copy writes both. */
  private static final int MAX_JOINED = 256;

  private final byte[] first;
  private final int proofLength;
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
    first =
        rootSignature.length <= MAX_JOINED
            ? SignatureWriter.withRootSignature(firstProof, rootSignature)
            : firstProof;
    proofLength = firstProof.length;
    this.rootSignature = rootSignature;
    this.leafAt = leafAt;
    this.saltAt = saltAt;
    this.innerStubsAt = innerStubsAt;
    this.siblings = siblings;
    this.salts = salts;
  }

  /** Returns the length of each signature. */
  public int length() {
    return proofLength + SignatureWriter.fieldLength(rootSignature.length);
  }

  /** Returns the root signature, which the caller must not change. */
  public byte[] rootSignature() {
    return rootSignature;
  }

  /** Writes the signature of the subtree's leaf number {@code place}. */
  public byte[] write(int place) {
    boolean joined = first.length > proofLength;
    return moveTo(
        place, joined ? first.clone() : SignatureWriter.withRootSignature(first, rootSignature));
  }

  /** Writes that signature without its root signature. */
  public byte[] writeProof(int place) {
    return moveTo(place, Arrays.copyOf(first, proofLength));
  }

  private byte[] moveTo(int place, byte[] signature) {
    signature[leafAt] |= (byte) place;
    System.arraycopy(salts, place * SALT, signature, saltAt, SALT);
    siblings.writeStubs(place, signature, innerStubsAt);
    return signature;
  }
}
