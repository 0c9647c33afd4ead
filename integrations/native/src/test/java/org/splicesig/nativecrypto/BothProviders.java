package org.splicesig.nativecrypto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.Provider;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import org.conscrypt.Conscrypt;
import org.splicesig.VerifyingKey;

/** One public key, as a server with the native provider has it and as one without does. */
final class BothProviders {
  private static final String SWITCH = "splicesig.native";

  private final byte[] encoded;
  private final VerifyingKey withoutNative;

  BothProviders(byte[] subjectPublicKeyInfo) {
    encoded = subjectPublicKeyInfo;
    System.setProperty(SWITCH, "false");
    try {
      withoutNative = VerifyingKey.decode(encoded);
      assertThat(withoutNative.provider()).isEqualTo("BouncyCastle");
    } finally {
      System.clearProperty(SWITCH);
    }
  }

  /** Skips the test where Conscrypt does not load, or fails it when CI is "true". */
  static void requireConscrypt() {
    try {
      Conscrypt.checkAvailability();
    } catch (UnsatisfiedLinkError e) {
      assumeTrue("true".equals(System.getenv("CI")), "Conscrypt does not load: " + e);
      throw e;
    }
  }

  /** Returns the verdict, on which the two must agree. */
  boolean verify(String what, byte[] data, byte[] signature) {
    // A key that has just refused a signature would not ask Conscrypt, so each check has a new one.
    VerifyingKey withNative = VerifyingKey.decode(encoded);
    assertThat(withNative.provider()).isEqualTo("Conscrypt");
    boolean verdict = withoutNative.verify(data, signature);
    assertThat(withNative.verify(data, signature)).as(what).isEqualTo(verdict);
    return verdict;
  }

  /** Returns Conscrypt's own answer, to show that a case is one on which the libraries differ. */
  boolean conscryptAccepts(String keyType, String scheme, byte[] data, byte[] signature)
      throws GeneralSecurityException {
    Provider conscrypt = Conscrypt.newProvider();
    Signature alone = Signature.getInstance(scheme, conscrypt);
    alone.initVerify(
        KeyFactory.getInstance(keyType, conscrypt).generatePublic(new X509EncodedKeySpec(encoded)));
    alone.update(data);
    return alone.verify(signature);
  }

  void accept(String what, byte[] data, byte[] signature) {
    assertThat(verify(what, data, signature)).as(what).isTrue();
  }

  void refuse(String what, byte[] data, byte[] signature) {
    assertThat(verify(what, data, signature)).as(what).isFalse();
  }
}
