package org.splicesig.internal.keys;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.interfaces.DSAKey;
import java.security.interfaces.DSAParams;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.crypto.AsymmetricCipherKeyPairGenerator;
import org.bouncycastle.crypto.KeyGenerationParameters;
import org.bouncycastle.crypto.generators.DSAKeyPairGenerator;
import org.bouncycastle.crypto.generators.ECKeyPairGenerator;
import org.bouncycastle.crypto.generators.Ed25519KeyPairGenerator;
import org.bouncycastle.crypto.generators.RSAKeyPairGenerator;
import org.bouncycastle.crypto.params.DSAKeyGenerationParameters;
import org.bouncycastle.crypto.params.DSAParameters;
import org.bouncycastle.crypto.params.ECDomainParameters;
import org.bouncycastle.crypto.params.ECKeyGenerationParameters;
import org.bouncycastle.crypto.params.Ed25519KeyGenerationParameters;
import org.bouncycastle.crypto.params.RSAKeyGenerationParameters;
import org.splicesig.Algorithm;

/** Makes new keys. */
public final class KeyGenerator {
  private static final BigInteger RSA_EXPONENT = BigInteger.valueOf(65_537);

  /** A number that is taken for a prime is composite with a chance below 2 to the minus this. */
  private static final int CERTAINTY = 144;

  private final SecureRandom random;

  private KeyGenerator(SecureRandom random) {
    this.random = random;
  }

  /** Returns a new key that takes all its randomness, for signing too, from {@code random}. */
  public static InMemoryKey generate(Algorithm algorithm, SecureRandom random) {
    AsymmetricCipherKeyPair pair = new KeyGenerator(random).pair(algorithm);
    return new InMemoryKey(pair.getPrivate(), PublicKeys.of(pair.getPublic()), random);
  }

  private AsymmetricCipherKeyPair pair(Algorithm algorithm) {
    return switch (algorithm) {
      case ED25519 ->
          run(new Ed25519KeyPairGenerator(), new Ed25519KeyGenerationParameters(random));
      case ECDSA_P256 -> ecdsa(Curves.P256);
      case ECDSA_P384 -> ecdsa(Curves.P384);
      case RSA_2048 -> rsa(2048);
      case RSA_3072 -> rsa(3072);
      case RSA_4096 -> rsa(4096);
      case DSA_2048 -> dsa(2048);
      case DSA_3072 -> dsa(3072);
      default -> {
        KeyLibraries.requirePostQuantum();
        yield PostQuantum.generate(algorithm, random);
      }
    };
  }

  private AsymmetricCipherKeyPair ecdsa(ECDomainParameters curve) {
    return run(new ECKeyPairGenerator(), new ECKeyGenerationParameters(curve, random));
  }

  private AsymmetricCipherKeyPair rsa(int bits) {
    return run(
        new RSAKeyPairGenerator(),
        new RSAKeyGenerationParameters(RSA_EXPONENT, random, bits, CERTAINTY));
  }

  // A DSA group is public and may be shared. The JDK has one of each size ready, while a search
  // for a new one takes many seconds.
  private AsymmetricCipherKeyPair dsa(int bits) {
    DSAParams group;
    try {
      KeyPairGenerator jdk = KeyPairGenerator.getInstance("DSA", "SUN");
      jdk.initialize(bits);
      group = ((DSAKey) jdk.generateKeyPair().getPublic()).getParams();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this Java runtime cannot make DSA keys", e);
    }
    return run(
        new DSAKeyPairGenerator(),
        new DSAKeyGenerationParameters(
            random, new DSAParameters(group.getP(), group.getQ(), group.getG())));
  }

  private static AsymmetricCipherKeyPair run(
      AsymmetricCipherKeyPairGenerator generator, KeyGenerationParameters parameters) {
    generator.init(parameters);
    return generator.generateKeyPair();
  }
}
