package org.splicesig;

import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import org.splicesig.internal.format.SignatureWriter;
import org.splicesig.internal.value.SignedValue;

/**
 * A signature taken apart for storage. Its root signature, of up to 64 KiB, is the same for a whole
 * batch, so a store can keep that once, and beside each message or bundle only the rest: its proof.
 *
 * <pre>{@code
 * SignatureParts parts = SignatureParts.of(signed);
 * save(parts.proof(), parts.rootSignature());
 *
 * SignedMessage again = SignedMessage.of(origin, message, SignatureParts.join(proof, root));
 * }</pre>
 *
 * <p>A proof is a signature in format 1 without its {@code root_signature} field, so it is safe to
 * store.
 */
public final class SignatureParts {
  private final SignedValue value;

  private SignatureParts(SignedValue value) {
    this.value = value;
  }

  /**
   * Takes a signature apart. That is free for what a signer or a {@link Cutter} returned. Any other
   * is hashed and written afresh, without the fields that format 1 does not know.
   *
   * @throws IllegalArgumentException where a verifier would answer {@link Verdict.Malformed}
   */
  public static SignatureParts of(Signed signed) {
    SignedValue value = SignedValue.of(signed);
    if (!value.isInParts()) {
      int[] all = IntStream.range(0, value.count()).toArray();
      value = SignedValue.of(Cutter.ofWellFormed(signed).bundle(all));
    }
    return new SignatureParts(value);
  }

  /** Returns the signature that these two parts make. It checks nothing. */
  public static byte[] join(byte[] proof, byte[] rootSignature) {
    return SignatureWriter.withRootSignature(proof, rootSignature);
  }

  /** Returns a copy of all of the signature but its root signature. */
  public byte[] proof() {
    return value.proof();
  }

  /** Returns a read-only view of the root signature. */
  public ByteBuffer rootSignature() {
    return ByteBuffer.wrap(value.sharedRootSignature()).asReadOnlyBuffer();
  }
}
