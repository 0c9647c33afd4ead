package org.splicesig.internal.sign;

import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Unpredictable bytes as an AES-CTR key stream, which costs a few nanoseconds a salt. */
final class Salts {
  private final Cipher cipher;

  Salts(SecureRandom random) {
    byte[] key = new byte[32];
    random.nextBytes(key);
    try {
      cipher = Cipher.getInstance("AES/CTR/NoPadding");
      cipher.init(
          Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new IvParameterSpec(new byte[16]));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this platform has no AES-256 in counter mode", e);
    }
  }

  /** Returns the next {@code length} bytes, a positive multiple of 16. */
  byte[] next(int length) {
    return cipher.update(new byte[length]);
  }
}
