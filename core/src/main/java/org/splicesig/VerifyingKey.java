package org.splicesig;

import java.util.Base64;
import org.splicesig.internal.keys.PublicKeys;

/**
 * A public key that checks root signatures. Implementations are immutable and safe for any thread.
 */
public interface VerifyingKey {
  /** Returns the key in a {@code PUBLIC KEY} PEM block. */
  static VerifyingKey parse(String pem) {
    return decode(Base64.getMimeDecoder().decode(pem.replaceAll("-----[A-Z ]+-----", "")));
  }

  /** Returns the key with this DER SubjectPublicKeyInfo. */
  static VerifyingKey decode(byte[] subjectPublicKeyInfo) {
    return PublicKeys.decode(subjectPublicKeyInfo);
  }

  /** Returns {@code KeyId.of(encoded())}, without computing it again. */
  KeyId id();

  /** Returns the algorithm's name as the command line spells it, such as {@code ml-dsa-65}. */
  String algorithm();

  /** Returns a copy of the DER SubjectPublicKeyInfo. */
  byte[] encoded();

  /**
   * Returns whether the holder of the private key signed exactly {@code data}. A signature that
   * cannot be decoded gives false, not an exception. Neither array is changed or kept.
   */
  boolean verify(byte[] data, byte[] signature);
}
