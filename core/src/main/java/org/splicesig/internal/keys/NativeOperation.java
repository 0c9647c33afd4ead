package org.splicesig.internal.keys;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import java.security.GeneralSecurityException;
import java.security.Signature;
import java.util.HexFormat;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.function.UnaryOperator;

/**
 * Signs or verifies with one key on the native provider, from any thread, and leaves no garbage off
 * the heap. Conscrypt frees a context only by a finalizer, so one for each root would hold hundreds
 * of megabytes at full speed. A {@link Signature} is therefore used again, and RSA and ECDSA, which
 * would make a new context even then, are given the hash.
 */
final class NativeOperation {
  private static final int MAX_SPARES = 16;

  /** What precedes a SHA-256 hash in RFC 8017, section 9.2. */
  private static final byte[] DIGEST_INFO =
      HexFormat.of().parseHex("3031300d060960864801650304020105000420");

  private final JcaOperation operation;
  private final UnaryOperator<byte[]> input;

  // Only one that has just succeeded comes back, so no failure can leave state for the next call.
  private final Queue<Signature> spares = new ArrayBlockingQueue<>(MAX_SPARES);

  NativeOperation(JcaOperation operation, UnaryOperator<byte[]> input) {
    this.operation = operation;
    this.input = input;
  }

  /** Throws {@link BadKeyException} if the provider lacks the algorithm or refuses the key. */
  static NativeOperation of(SignatureScheme scheme, JcaOperation whole) {
    NativeOperation prepared =
        switch (scheme) {
          case ECDSA_P256 ->
              new NativeOperation(whole.named("NONEwithECDSA"), NativeOperation::sha256);
          case RSA ->
              new NativeOperation(
                  whole.named("NONEwithRSA"), data -> Bytes.concat(DIGEST_INFO, sha256(data)));
          default -> new NativeOperation(whole, UnaryOperator.identity());
        };
    prepared.operation.tryOut();
    return prepared;
  }

  byte[] sign(byte[] data) throws GeneralSecurityException {
    Signature signature = start(data);
    byte[] signed = signature.sign();
    spares.offer(signature);
    return signed;
  }

  boolean verify(byte[] data, byte[] claimed) throws GeneralSecurityException {
    Signature signature = start(data);
    if (!signature.verify(claimed)) {
      return false;
    }
    spares.offer(signature);
    return true;
  }

  private Signature start(byte[] data) throws GeneralSecurityException {
    Signature spare = spares.poll();
    Signature signature = spare != null ? spare : operation.initialized();
    signature.update(input.apply(data));
    return signature;
  }

  private static byte[] sha256(byte[] data) {
    return Hashing.sha256().hashBytes(data).asBytes();
  }
}
