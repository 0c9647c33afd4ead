package org.splicesig.spi;

import org.jspecify.annotations.Nullable;
import org.splicesig.Verdict;
import org.splicesig.VerifyingKey;
import org.splicesig.internal.verify.Entry;

/**
 * A well-formed message or bundle that waits in a verifying queue, as its {@link Settler} sees it.
 * It has been hashed to its roots, and none of them is authenticated yet. The settler may put it in
 * one {@link Chain}.
 */
public abstract sealed class HeldMessage extends Chain.Link<HeldMessage> permits Entry {
  private @Nullable Object note;

  protected HeldMessage() {}

  /** Returns what the settler last noted here, which spares it a map. */
  public final @Nullable Object note() {
    return note;
  }

  public final void note(@Nullable Object note) {
    this.note = note;
  }

  /** Returns whether it has its verdict. */
  public abstract boolean isSettled();

  /** Returns the root that its root signature must cover. */
  public abstract TreeRoot root();

  /** Returns the first byte of that root's hash, from 0 to 255, and allocates nothing. */
  public abstract int rootByte();

  /** Returns a copy of the root signature that it came with. */
  public abstract byte[] rootSignature();

  /** Returns whether that is {@code signature}, and copies nothing. */
  public abstract boolean hasRootSignature(byte[] signature);

  /** Returns the number of older roots that it splices to. They are indexed oldest first. */
  public abstract int spliceCount();

  public abstract TreeRoot olderRoot(int index);

  /** Returns the proof that {@link #root} extends that older root. */
  public abstract ConsistencyProof splice(int index);

  /** Returns whether {@code other} has the same root and the same older roots. */
  public abstract boolean hasSameRootsAs(HeldMessage other);

  /** Returns an upper estimate of the bytes that its roots and splices take in a settler. */
  public abstract long proofWeight();

  /** Returns the check, not yet made, of {@code signature} over its root. */
  public abstract Settler.Check check(VerifyingKey key, byte[] signature);

  /** Returns what one of its {@linkplain #check checks} has established by passing. */
  public abstract CheckedRoot passed(Settler.Check check);

  /**
   * Returns its verdict under a checked root.
   *
   * @param bridge leads from its own root to {@code checked}; null if they are one
   */
  public abstract Verdict.Valid valid(CheckedRoot checked, @Nullable ConsistencyProof bridge);

  /** Returns its verdict if its own root signature has failed. */
  public abstract Verdict.Invalid invalid();
}
