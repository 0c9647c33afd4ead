package org.splicesig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.KeyLab.DATA;
import static org.splicesig.KeyLab.assertPair;
import static org.splicesig.KeyLab.seeded;
import static org.splicesig.KeyLab.sign;

import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Provider;
import java.security.ProviderException;
import java.security.PublicKey;
import java.security.Security;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.util.concurrent.atomic.AtomicBoolean;
import org.bouncycastle.jcajce.spec.ContextParameterSpec;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.splicesig.internal.keys.Pem;

/** JCA providers as signers and verifiers, and as a second opinion on the built-in ones. */
class KeyProviderTest {
  private static final Provider BOUNCY_CASTLE = new BouncyCastleProvider();

  @ParameterizedTest
  @CsvSource({
    "SunEC, Ed25519, 255, Ed25519",
    "SunEC, EC, 256, SHA256withECDSA",
    "SunEC, EC, 384, SHA384withECDSA",
    "SunRsaSign, RSA, 2048, SHA256withRSA",
    "SUN, DSA, 2048, SHA256withDSA",
    "BC, ML-DSA-65, 0, ML-DSA-65",
    "BC, SLH-DSA-SHA2-128F, 0, SLH-DSA-SHA2-128F"
  })
  void aProviderAndTheLibraryAgree(String name, String type, int bits, String scheme)
      throws GeneralSecurityException {
    Provider provider = name.equals("BC") ? BOUNCY_CASTLE : Security.getProvider(name);
    KeyPairGenerator generator = KeyPairGenerator.getInstance(type, provider);
    if (bits > 0) {
      generator.initialize(bits, seeded(1));
    }
    KeyPair pair = generator.generateKeyPair();
    VerifyingKey builtIn = VerifyingKey.of(pair.getPublic());
    VerifyingKey provided = VerifyingKey.of(pair.getPublic(), provider);
    SigningKey theirs = SigningKey.of(pair.getPrivate(), builtIn, provider);
    SigningKey ours = SigningKey.parse(Pem.encode("PRIVATE KEY", pair.getPrivate().getEncoded()));

    assertThat(builtIn.encoded()).isEqualTo(pair.getPublic().getEncoded());
    assertThat(theirs.inMemory()).isFalse();
    assertPair(theirs, builtIn);
    assertPair(ours, provided);
    assertThat(provided.verify(new byte[1], sign(ours))).isFalse();
    assertThat(provided.verify(DATA, new byte[0])).isFalse();
    assertThat(provided.verify(DATA, new byte[] {0x30, -1, 3})).isFalse();

    Signature direct = Signature.getInstance(scheme, provider);
    direct.initVerify(pair.getPublic());
    direct.update(DATA);
    assertThat(direct.verify(sign(ours))).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"ML_DSA_44, ML-DSA", "SLH_DSA_SHAKE_128F, SLH-DSA"})
  void postQuantumSignaturesArePureWithAnEmptyContext(Algorithm algorithm, String pure)
      throws GeneralSecurityException {
    SigningKey key = SigningKey.generate(algorithm, seeded(1));
    byte[] signature = sign(key);
    PublicKey jca =
        KeyFactory.getInstance(pure, BOUNCY_CASTLE)
            .generatePublic(new X509EncodedKeySpec(key.verifyingKey().encoded()));

    for (int contextLength = 0; contextLength <= 1; contextLength++) {
      Signature verifier = Signature.getInstance(pure, BOUNCY_CASTLE);
      verifier.initVerify(jca);
      verifier.setParameter(new ContextParameterSpec(new byte[contextLength]));
      verifier.update(DATA);
      assertThat(verifier.verify(signature)).isEqualTo(contextLength == 0);
    }
  }

  @Test
  void aProviderThatCannotServeIsRefusedAtOnce() throws GeneralSecurityException {
    KeyPair pair = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
    VerifyingKey ecdsa = SigningKey.generate(Algorithm.ECDSA_P256).verifyingKey();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> VerifyingKey.of(pair.getPublic(), Security.getProvider("SUN")))
        .withMessage("provider SUN does not offer Ed25519");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SigningKey.of(pair.getPrivate(), ecdsa, Security.getProvider("SunEC")))
        .withMessage("provider SunEC cannot use this key for SHA256withECDSA");
  }

  @Test
  void aProviderThatFailsGivesNoVerdictOnAGoodSignature() throws GeneralSecurityException {
    var gone = new AtomicBoolean();
    Provider token =
        new Provider("Token", "1", "SunEC until it is unplugged") {
          @Override
          public Service getService(String type, String algorithm) {
            return gone.get() ? null : Security.getProvider("SunEC").getService(type, algorithm);
          }
        };
    KeyPair pair = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
    VerifyingKey verifying = VerifyingKey.of(pair.getPublic(), token);
    SigningKey key = SigningKey.of(pair.getPrivate(), verifying, token);
    byte[] good = sign(key);
    gone.set(true);

    assertThat(key.signer().sign(DATA)).isCompletedExceptionally();
    assertThatThrownBy(() -> verifying.verify(DATA, good)).isInstanceOf(ProviderException.class);
    assertThat(verifying.verify(new byte[1], good)).isFalse();
  }
}
