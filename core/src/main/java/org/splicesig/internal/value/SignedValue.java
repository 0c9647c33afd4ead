package org.splicesig.internal.value;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.splicesig.Inspection;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.Signed;
import org.splicesig.internal.format.SignatureWriter;

/**
 * What a signed message and a bundle have in common.
 *
 * <p>A signature that arrived is held whole. One that this library writes is held in two parts: a
 * proof of its own, and a root signature that it shares with the rest of its batch. A root
 * signature has up to 64 KiB, so a copy for each message could be thousands of times the size of
 * the batch.
 */
public abstract sealed class SignedValue permits SignedMessageValue, BundleValue {
  /** Stands for the shared root signature of a signature that is held whole. */
  static final byte[] NONE = new byte[0];

  private final String origin;

  /** The whole signature, or only its proof if the root signature is shared. */
  private final byte[] own;

  private final byte[] sharedRootSignature;

  SignedValue(String origin, byte[] own, byte[] sharedRootSignature) {
    this.origin = origin;
    this.own = own;
    this.sharedRootSignature = sharedRootSignature;
  }

  public static SignedValue of(Signed signed) {
    return (SignedValue) signed;
  }

  public abstract List<Message> messages();

  /** Returns the number of messages. */
  public abstract int count();

  abstract MessageValue message(int index);

  /** Returns whether the signature is held as a proof and a shared root signature. */
  public final boolean isInParts() {
    return sharedRootSignature.length > 0;
  }

  /** Returns a copy of the proof of a signature that is in parts. */
  public byte[] proof() {
    return own.clone();
  }

  /** Returns the root signature of a signature that is in parts. The caller must not change it. */
  public final byte[] sharedRootSignature() {
    return sharedRootSignature;
  }

  /** Returns the signature, which the caller must not change. One in parts is joined each time. */
  public byte[] rawSignature() {
    return isInParts() ? SignatureWriter.withRootSignature(own, sharedRootSignature) : own;
  }

  public final byte[] signature() {
    return isInParts() ? rawSignature() : own.clone();
  }

  public int signatureLength() {
    return own.length + SignatureWriter.fieldLength(sharedRootSignature.length);
  }

  public final String origin() {
    return origin;
  }

  public final Inspection inspect() throws MalformedException {
    return Proof.of(this);
  }

  /** Returns about how much memory this holds. */
  public final long weight() {
    long weight = 96 + 2L * origin.length() + signatureLength();
    for (int i = 0; i < count(); i++) {
      weight += message(i).weight();
    }
    return weight;
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof SignedValue that
        && getClass() == that.getClass()
        && origin.equals(that.origin)
        && Arrays.equals(rawSignature(), that.rawSignature())
        && messages().equals(that.messages());
  }

  @Override
  public final int hashCode() {
    return Objects.hash(origin, Arrays.hashCode(rawSignature()), messages());
  }

  @Override
  public final String toString() {
    return "Signed[" + count() + " messages, " + signatureLength() + " bytes of signature]";
  }
}
