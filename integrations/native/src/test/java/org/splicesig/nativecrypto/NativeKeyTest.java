package org.splicesig.nativecrypto;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.Random;
import java.util.stream.IntStream;
import org.bouncycastle.crypto.params.MLDSAParameters;
import org.bouncycastle.crypto.params.MLDSAPrivateKeyParameters;
import org.bouncycastle.crypto.util.PrivateKeyInfoFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;

/** Which keys go to Conscrypt, and that what it signs is what BouncyCastle verifies. */
class NativeKeyTest {
  private static final byte[] DATA = {1, 2, 3};

  @BeforeAll
  static void requireConscrypt() {
    BothProviders.requireConscrypt();
  }

  @ParameterizedTest
  @CsvSource({
    "ED25519, 400",
    "ECDSA_P256, 400",
    "RSA_2048, 200",
    "ML_DSA_44, 200",
    "ML_DSA_65, 200",
    "ML_DSA_87, 200",
    "SLH_DSA_SHA2_128S, 40"
  })
  void signaturesPassOnBothProvidersAndTheirMutationsOnNeither(Algorithm algorithm, int mutations)
      throws GeneralSecurityException {
    SigningKey key = SigningKey.parse(SigningKey.generate(algorithm, seeded()).toPem());
    var providers = new BothProviders(key.verifyingKey().encoded());
    byte[] signature = sign(key, DATA);

    assertThat(key.provider()).isEqualTo("Conscrypt");
    providers.accept("as signed", DATA, signature);
    providers.refuse("other data", new byte[0], signature);
    providers.refuse("no signature", DATA, new byte[0]);
    providers.refuse("a byte after", DATA, Arrays.copyOf(signature, signature.length + 1));
    var random = new Random(1);
    for (int i = 0; i < mutations; i++) {
      byte[] mutant = mutate(signature, random);
      if (!Arrays.equals(mutant, signature)) {
        providers.refuse(Base64.getEncoder().encodeToString(mutant), DATA, mutant);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"ED25519", "ECDSA_P256", "RSA_2048", "ML_DSA_44"})
  void oneKeyServesManyThreads(Algorithm algorithm) {
    SigningKey key = SigningKey.generate(algorithm);

    assertThat(
            IntStream.range(0, 200)
                .parallel()
                .filter(
                    i -> {
                      byte[] signature = sign(key, new byte[i]);
                      return key.verifyingKey().verify(new byte[i + i % 2], signature);
                    }))
        .hasSize(100)
        .allMatch(i -> i % 2 == 0);
  }

  @ParameterizedTest
  @EnumSource(names = {"ECDSA_P384", "DSA_2048", "SLH_DSA_SHAKE_128F"})
  void whatConscryptLacksOrIsSlowerAtStaysOnBouncyCastle(Algorithm algorithm) {
    SigningKey key = SigningKey.generate(algorithm);

    assertThat(key.provider()).isEqualTo("BouncyCastle");
    assertThat(key.verifyingKey().provider()).isEqualTo("BouncyCastle");
  }

  @Test
  void anMlDsaKeyWithoutItsSeedSignsOnBouncyCastle() throws IOException {
    var expanded =
        new MLDSAPrivateKeyParameters(MLDSAParameters.ml_dsa_44, new byte[32])
            .withPreferredFormat(MLDSAPrivateKeyParameters.EXPANDED_KEY);
    byte[] der = PrivateKeyInfoFactory.createPrivateKeyInfo(expanded).getEncoded();
    SigningKey key =
        SigningKey.parse(
            "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n"
                .formatted(Base64.getEncoder().encodeToString(der)));

    assertThat(key.provider()).isEqualTo("BouncyCastle (Conscrypt cannot take this key)");
    new BothProviders(key.verifyingKey().encoded()).accept("as signed", DATA, sign(key, DATA));
  }

  @Test
  void aSeededKeyStillRepeatsItsSignatures() throws GeneralSecurityException {
    SigningKey key = SigningKey.generate(Algorithm.ML_DSA_44, seeded());

    assertThat(sign(key, DATA))
        .isEqualTo(sign(SigningKey.generate(Algorithm.ML_DSA_44, seeded()), DATA));
    assertThat(key.verifyingKey().provider()).isEqualTo("BouncyCastle");
  }

  // Structure is at the two ends: DER's tags and lengths, ML-DSA's challenge and hints.
  private static byte[] mutate(byte[] signature, Random random) {
    int fromEnd = random.nextInt(Math.min(signature.length, 96));
    int at =
        switch (random.nextInt(3)) {
          case 0 -> random.nextInt(8);
          case 1 -> signature.length - 1 - fromEnd;
          default -> random.nextInt(signature.length);
        };
    byte[] mutant = signature.clone();
    switch (random.nextInt(5)) {
      case 0 -> mutant[at] ^= (byte) (1 << random.nextInt(8));
      case 1 -> mutant[at] = (byte) random.nextInt(256);
      case 2 -> mutant[at] = mutant[Math.max(0, at - 1)];
      case 3 -> mutant = Arrays.copyOf(signature, at);
      default -> {
        mutant = Arrays.copyOf(signature, signature.length + 1);
        System.arraycopy(signature, at, mutant, at + 1, signature.length - at);
        mutant[at] = 0;
      }
    }
    return mutant;
  }

  private static byte[] sign(SigningKey key, byte[] data) {
    return key.signer().sign(data).toCompletableFuture().join();
  }

  private static SecureRandom seeded() throws GeneralSecurityException {
    SecureRandom random = SecureRandom.getInstance("SHA1PRNG");
    random.setSeed(1);
    return random;
  }
}
