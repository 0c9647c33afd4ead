package org.splicesig.benchmarks.providers;

import com.amazon.corretto.crypto.provider.AmazonCorrettoCryptoProvider;
import com.google.common.base.Ascii;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.SecureRandom;
import java.security.Signature;
import java.util.Optional;
import org.conscrypt.Conscrypt;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;

/** The ways to do a root operation that are compared. */
enum RootProvider {
  /** The library with no native provider. */
  BOUNCYCASTLE,
  CORRETTO,
  CONSCRYPT,
  /** The library with {@code splicesig-native}. */
  SPLICESIG;

  /** A key, for one thread. */
  interface Key {
    byte[] sign(byte[] data) throws GeneralSecurityException;

    boolean verify(byte[] data, byte[] signature) throws GeneralSecurityException;
  }

  /** Returns a new key, or nothing if the algorithm is not offered. */
  Optional<Key> generate(Algorithm algorithm) throws GeneralSecurityException {
    return switch (this) {
      case BOUNCYCASTLE ->
          Optional.of(new LibraryKey(SigningKey.generate(algorithm, new SecureRandom())));
      case CORRETTO -> JcaKey.generate(algorithm, AmazonCorrettoCryptoProvider.INSTANCE);
      case CONSCRYPT -> JcaKey.generate(algorithm, Conscrypt.newProvider());
      case SPLICESIG -> Optional.of(new LibraryKey(SigningKey.generate(algorithm)));
    };
  }

  @Override
  public String toString() {
    return Ascii.toLowerCase(name());
  }

  private record LibraryKey(SigningKey key) implements Key {
    @Override
    public byte[] sign(byte[] data) {
      return key.signer().sign(data).toCompletableFuture().join();
    }

    @Override
    public boolean verify(byte[] data, byte[] signature) {
      return key.verifyingKey().verify(data, signature);
    }
  }

  /** A provider at its best: its own keys, set up once. */
  private record JcaKey(Signature signer, Signature verifier) implements Key {
    static Optional<Key> generate(Algorithm algorithm, Provider provider)
        throws GeneralSecurityException {
      String name = Ascii.toUpperCase(algorithm.toString());
      try {
        return Optional.of(
            switch (algorithm) {
              case ECDSA_P256 -> generate(provider, "EC", 256, "SHA256withECDSA");
              case ECDSA_P384 -> generate(provider, "EC", 384, "SHA384withECDSA");
              case RSA_2048 -> generate(provider, "RSA", 2048, "SHA256withRSA");
              case RSA_3072 -> generate(provider, "RSA", 3072, "SHA256withRSA");
              case RSA_4096 -> generate(provider, "RSA", 4096, "SHA256withRSA");
              case DSA_2048 -> generate(provider, "DSA", 2048, "SHA256withDSA");
              case DSA_3072 -> generate(provider, "DSA", 3072, "SHA256withDSA");
              case ML_DSA_44, ML_DSA_65, ML_DSA_87 -> generate(provider, name, 0, "ML-DSA");
              default -> generate(provider, name, 0, name);
            });
      } catch (NoSuchAlgorithmException notOffered) {
        return Optional.empty();
      }
    }

    private static Key generate(Provider provider, String type, int bits, String scheme)
        throws GeneralSecurityException {
      KeyPairGenerator generator = KeyPairGenerator.getInstance(type, provider);
      if (bits > 0) {
        generator.initialize(bits);
      }
      KeyPair pair = generator.generateKeyPair();
      var key =
          new JcaKey(
              Signature.getInstance(scheme, provider), Signature.getInstance(scheme, provider));
      key.signer.initSign(pair.getPrivate());
      key.verifier.initVerify(pair.getPublic());
      return key;
    }

    @Override
    public byte[] sign(byte[] data) throws GeneralSecurityException {
      signer.update(data);
      return signer.sign();
    }

    @Override
    public boolean verify(byte[] data, byte[] signature) throws GeneralSecurityException {
      verifier.update(data);
      return verifier.verify(signature);
    }
  }
}
