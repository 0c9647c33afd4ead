package org.splicesig.internal.keys;

import java.io.IOException;
import java.security.SecureRandom;
import java.util.Optional;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.crypto.CipherParameters;
import org.bouncycastle.crypto.Signer;
import org.bouncycastle.crypto.generators.MLDSAKeyPairGenerator;
import org.bouncycastle.crypto.generators.SLHDSAKeyPairGenerator;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.crypto.params.MLDSAKeyGenerationParameters;
import org.bouncycastle.crypto.params.MLDSAParameters;
import org.bouncycastle.crypto.params.MLDSAPrivateKeyParameters;
import org.bouncycastle.crypto.params.MLDSAPublicKeyParameters;
import org.bouncycastle.crypto.params.SLHDSAKeyGenerationParameters;
import org.bouncycastle.crypto.params.SLHDSAParameters;
import org.bouncycastle.crypto.params.SLHDSAPrivateKeyParameters;
import org.bouncycastle.crypto.params.SLHDSAPublicKeyParameters;
import org.bouncycastle.crypto.signers.MLDSASigner;
import org.bouncycastle.crypto.signers.SLHDSASigner;
import org.bouncycastle.crypto.util.PrivateKeyFactory;
import org.splicesig.Algorithm;

/**
 * All use of BouncyCastle's ML-DSA and SLH-DSA. It stands apart so that the other algorithms work
 * on a version without these classes, where Java cannot even link this one. So {@link
 * KeyLibraries#requirePostQuantum} comes before any call.
 */
final class PostQuantum {
  private PostQuantum() {}

  static AsymmetricCipherKeyPair generate(Algorithm algorithm, SecureRandom random) {
    return switch (algorithm) {
      case ML_DSA_44 -> mlDsa(MLDSAParameters.ml_dsa_44, random);
      case ML_DSA_65 -> mlDsa(MLDSAParameters.ml_dsa_65, random);
      case ML_DSA_87 -> mlDsa(MLDSAParameters.ml_dsa_87, random);
      case SLH_DSA_SHA2_128S -> slhDsa(SLHDSAParameters.sha2_128s, random).generateKeyPair();
      case SLH_DSA_SHA2_128F -> slhDsa(SLHDSAParameters.sha2_128f, random).generateKeyPair();
      case SLH_DSA_SHA2_192S -> slhDsa(SLHDSAParameters.sha2_192s, random).generateKeyPair();
      case SLH_DSA_SHA2_192F -> slhDsa(SLHDSAParameters.sha2_192f, random).generateKeyPair();
      case SLH_DSA_SHA2_256S -> slhDsa(SLHDSAParameters.sha2_256s, random).generateKeyPair();
      case SLH_DSA_SHA2_256F -> slhDsa(SLHDSAParameters.sha2_256f, random).generateKeyPair();
      case SLH_DSA_SHAKE_128S -> slhDsa(SLHDSAParameters.shake_128s, random).generateKeyPair();
      case SLH_DSA_SHAKE_128F -> slhDsa(SLHDSAParameters.shake_128f, random).generateKeyPair();
      case SLH_DSA_SHAKE_192S -> slhDsa(SLHDSAParameters.shake_192s, random).generateKeyPair();
      case SLH_DSA_SHAKE_192F -> slhDsa(SLHDSAParameters.shake_192f, random).generateKeyPair();
      case SLH_DSA_SHAKE_256S -> slhDsa(SLHDSAParameters.shake_256s, random).generateKeyPair();
      case SLH_DSA_SHAKE_256F -> slhDsa(SLHDSAParameters.shake_256f, random).generateKeyPair();
      default -> throw new AssertionError(algorithm + " is not post-quantum");
    };
  }

  private static AsymmetricCipherKeyPair mlDsa(MLDSAParameters set, SecureRandom random) {
    var generator = new MLDSAKeyPairGenerator();
    generator.init(new MLDSAKeyGenerationParameters(random, set));
    return generator.generateKeyPair();
  }

  private static SLHDSAKeyPairGenerator slhDsa(SLHDSAParameters set, SecureRandom random) {
    var generator = new SLHDSAKeyPairGenerator();
    generator.init(new SLHDSAKeyGenerationParameters(random, set));
    return generator;
  }

  /** Returns a private key, and the public key that it states. */
  static AsymmetricCipherKeyPair read(PrivateKeyInfo info) throws IOException {
    AsymmetricKeyParameter key = PrivateKeyFactory.createKey(info);
    return new AsymmetricCipherKeyPair(
        key instanceof SLHDSAPrivateKeyParameters slh
            ? new SLHDSAPublicKeyParameters(slh.getParameters(), slh.getEncodedPublicKey())
            : ((MLDSAPrivateKeyParameters) key).getPublicKeyParameters(),
        key);
  }

  /** Returns the public key that grows from the seeds of an SLH-DSA private key. */
  static AsymmetricKeyParameter regrow(AsymmetricKeyParameter privateKey) {
    var key = (SLHDSAPrivateKeyParameters) privateKey;
    return slhDsa(key.getParameters(), new SecureRandom())
        .internalGenerateKeyPair(key.getSeed(), key.getPrf(), key.getPublicSeed())
        .getPublic();
  }

  static Optional<byte[]> mlDsaSeed(AsymmetricKeyParameter privateKey) {
    return Optional.ofNullable(((MLDSAPrivateKeyParameters) privateKey).getSeed());
  }

  static String name(AsymmetricKeyParameter publicKey) {
    return publicKey instanceof SLHDSAPublicKeyParameters slh
        ? "slh-dsa-" + slh.getParameters().getName()
        : ((MLDSAPublicKeyParameters) publicKey).getParameters().getName();
  }

  static Signer mlDsaSigner() {
    return new MLDSASigner();
  }

  static byte[] signSlhDsa(CipherParameters privateKey, byte[] data) {
    var signer = new SLHDSASigner();
    signer.init(true, privateKey);
    return signer.generateSignature(data);
  }

  static boolean verifySlhDsa(CipherParameters publicKey, byte[] data, byte[] signature) {
    var signer = new SLHDSASigner();
    signer.init(false, publicKey);
    return signer.verifySignature(data, signature);
  }
}
