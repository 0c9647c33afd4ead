package org.splicesig.internal.keys;

/** How one public key checks signatures. Safe for any thread. */
interface SignatureCheck {
  boolean verify(byte[] data, byte[] signature);

  /** Implements {@code VerifyingKey.provider}. */
  String provider();
}
