package org.splicesig.internal.keys;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.ProviderException;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.Security;
import java.security.spec.X509EncodedKeySpec;
import org.junit.jupiter.api.Test;
import org.splicesig.Algorithm;
import org.splicesig.internal.keys.NativeKeys.Handover;

/** Who is asked, and when. The JDK's provider stands where a native one would. */
class NativeCheckTest {
  private static final byte[] SIGNED = {1};
  private static final byte[] FORGED = {2};

  private final InMemoryKey key = KeyGenerator.generate(Algorithm.ED25519, new SecureRandom());
  private final byte[] signature = key.sign(SIGNED).toCompletableFuture().join();
  private final StringBuilder asked = new StringBuilder();
  private int setUps;

  @Test
  void aFloodOfForgeriesCostsOneNativeCheckInAll() throws GeneralSecurityException {
    PublicKey jca =
        KeyFactory.getInstance("Ed25519")
            .generatePublic(new X509EncodedKeySpec(key.verifyingKey().encoded()));
    SignatureCheck check = check(operation -> operation.initVerify(jca));

    for (byte[] data : new byte[][] {SIGNED, SIGNED, FORGED, FORGED, FORGED, SIGNED, SIGNED}) {
      assertThat(check.verify(data, signature)).isEqualTo(data == SIGNED);
      asked.append(' ');
    }

    assertThat(asked).hasToString("N N NB B B B N ");
    assertThat(setUps).as("one at first, and one after the refusal").isEqualTo(2);
  }

  @Test
  void aProviderThatThrowsDecidesNothing() {
    SignatureCheck check =
        check(
            operation -> {
              throw new ProviderException("out of order");
            });

    assertThat(check.verify(SIGNED, signature)).isTrue();
    assertThat(check.verify(FORGED, signature)).isFalse();
    assertThat(asked).hasToString("BB");
    assertThat(setUps).isEqualTo(2);
  }

  private SignatureCheck check(JcaOperation.Initializer initializer) {
    var operation =
        new NativeOperation(
            new JcaOperation(
                "Ed25519",
                Security.getProvider("SunEC"),
                started -> {
                  setUps++;
                  initializer.init(started);
                }),
            data -> {
              asked.append('N');
              return data;
            });
    var bouncyCastle =
        new SignatureCheck() {
          @Override
          public boolean verify(byte[] data, byte[] claimed) {
            asked.append('B');
            return key.publicKey().verifyOnBouncyCastle(data, claimed);
          }

          @Override
          public String provider() {
            return NativeKeys.DEFAULT_PROVIDER;
          }
        };
    return new NativeCheck(bouncyCastle, () -> new Handover("SunEC", operation));
  }
}
