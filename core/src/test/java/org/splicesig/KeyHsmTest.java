package org.splicesig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.KeyLab.DATA;
import static org.splicesig.KeyLab.assertPair;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.Provider;
import java.security.Security;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keys that never leave a real SoftHSM2 token, reached through SunPKCS11. */
class KeyHsmTest {
  @Test
  void signsWithUnextractableKeys(@TempDir Path dir) throws IOException {
    SoftHsm hsm = SoftHsm.in(dir);
    Path configuration =
        hsm.lab()
            .save(
                "pkcs11.cfg",
                """
            name = SoftHSM
            library = %s
            slotListIndex = 0
            attributes(generate, CKO_PRIVATE_KEY, *) = {
              CKA_SIGN = true
              CKA_SENSITIVE = true
              CKA_EXTRACTABLE = false
            }
            """
                    .formatted(hsm.library()));
    hsm.newToken("test");

    String output = hsm.runMain(OnToken.class, configuration.toString());

    assertThat(output.lines()).containsSubsequence("rsa-2048", "ecdsa-p256", "ecdsa-p384");
  }

  /** Prints the algorithm of each key that passes. */
  static final class OnToken {
    private OnToken() {}

    public static void main(String[] arguments) throws GeneralSecurityException, IOException {
      Provider token = Security.getProvider("SunPKCS11").configure(arguments[0]);
      KeyStore.getInstance("PKCS11", token).load(null, SoftHsm.PIN.toCharArray());
      check(token, "RSA", 2048);
      check(token, "EC", 256);
      check(token, "EC", 384);
    }

    private static void check(Provider token, String type, int bits)
        throws GeneralSecurityException {
      KeyPairGenerator generator = KeyPairGenerator.getInstance(type, token);
      generator.initialize(bits);
      KeyPair pair = generator.generateKeyPair();
      VerifyingKey inSoftware = VerifyingKey.of(pair.getPublic());
      VerifyingKey onToken = VerifyingKey.of(pair.getPublic(), token);
      SigningKey key = SigningKey.of(pair.getPrivate(), inSoftware, token);

      assertThat(pair.getPrivate().getEncoded()).isNull();
      assertPair(key, inSoftware);
      assertPair(key, onToken);
      assertThat(onToken.verify(new byte[1], KeyLab.sign(key))).isFalse();
      assertThat(onToken.verify(DATA, new byte[0])).isFalse();
      System.out.println(inSoftware.algorithm());
    }
  }
}
