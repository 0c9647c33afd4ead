package org.splicesig.internal.keys;

import static org.splicesig.internal.keys.BadKeyException.orRefuse;

import java.io.IOException;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1BitString;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.pkcs.RSAPrivateKey;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.crypto.params.DSAParameters;
import org.bouncycastle.crypto.params.DSAPrivateKeyParameters;
import org.bouncycastle.crypto.params.DSAPublicKeyParameters;
import org.bouncycastle.crypto.params.ECPrivateKeyParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.crypto.params.RSAKeyParameters;
import org.bouncycastle.crypto.util.PrivateKeyFactory;
import org.bouncycastle.math.ec.FixedPointCombMultiplier;
import org.jspecify.annotations.Nullable;

/**
 * The one way in for a private key that was read. The public key is worked out from the private
 * one, and a copy that came with it must agree, so that a damaged file is refused here and does not
 * go on to make signatures that nobody can verify.
 */
final class PrivateKeys {
  private static final String DAMAGED = "the private key is damaged";

  private PrivateKeys() {}

  static InMemoryKey of(PrivateKeyInfo info) {
    return orRefuse(
        DAMAGED,
        () -> {
          SignatureScheme scheme = KeyPolicy.scheme(info.getPrivateKeyAlgorithm());
          return switch (scheme) {
            case ED25519 -> ed25519(info);
            case ECDSA_P256, ECDSA_P384 -> ecdsa(info);
            case RSA -> rsa(info);
            case DSA -> dsa(info);
            case ML_DSA -> mlDsa(info);
            case SLH_DSA -> slhDsa(info);
          };
        });
  }

  /** Reads a key that came with its public key, {@code stated}. */
  static InMemoryKey of(PrivateKeyInfo info, CheckedPublicKey stated) {
    return matching(of(info), stated);
  }

  private static InMemoryKey ed25519(PrivateKeyInfo info) throws IOException {
    var key = (Ed25519PrivateKeyParameters) PrivateKeyFactory.createKey(info);
    return matching(pair(key, key.generatePublicKey()), info, info.getPublicKeyData());
  }

  private static InMemoryKey ecdsa(PrivateKeyInfo info) throws IOException {
    var curve = Curves.of(info.getPrivateKeyAlgorithm().getParameters());
    ECPrivateKey fields = ECPrivateKey.getInstance(info.parsePrivateKey());
    var key = new ECPrivateKeyParameters(fields.getKey(), curve);
    var point = new FixedPointCombMultiplier().multiply(curve.getG(), key.getD());
    return matching(
        pair(key, new ECPublicKeyParameters(point, curve)), info, fields.getPublicKey());
  }

  private static InMemoryKey rsa(PrivateKeyInfo info) throws IOException {
    RSAPrivateKey fields = RSAPrivateKey.getInstance(info.parsePrivateKey());
    BigInteger modulus = fields.getModulus();
    KeyPolicy.checkRsa(modulus, fields.getPublicExponent());
    if (fields.getVersion().signum() != 0) {
      throw KeyPolicy.unsupported("multi-prime RSA");
    }
    require(
        Stream.of(
                fields.getPrime1(),
                fields.getPrime2(),
                fields.getExponent1(),
                fields.getExponent2(),
                fields.getCoefficient())
            .allMatch(part -> isBelow(part, modulus)));
    return tested(
        pair(
            PrivateKeyFactory.createKey(info),
            new RSAKeyParameters(false, modulus, fields.getPublicExponent())));
  }

  private static InMemoryKey dsa(PrivateKeyInfo info) throws IOException {
    DSAParameters group = KeyPolicy.dsaGroup(info.getPrivateKeyAlgorithm());
    BigInteger x = ASN1Integer.getInstance(info.parsePrivateKey()).getValue();
    require(isBelow(x, group.getQ()));
    return pair(
        new DSAPrivateKeyParameters(x, group),
        new DSAPublicKeyParameters(group.getG().modPow(x, group.getP()), group));
  }

  private static InMemoryKey mlDsa(PrivateKeyInfo info) throws IOException {
    var read = PostQuantum.read(info);
    return tested(pair(read.getPrivate(), read.getPublic()));
  }

  // Growing the root again from the seeds is far quicker than a test signature.
  private static InMemoryKey slhDsa(PrivateKeyInfo info) throws IOException {
    var read = PostQuantum.read(info);
    return matching(
        pair(read.getPrivate(), PostQuantum.regrow(read.getPrivate())),
        PublicKeys.of(read.getPublic()));
  }

  private static InMemoryKey pair(
      AsymmetricKeyParameter privateKey, AsymmetricKeyParameter publicKey) {
    return new InMemoryKey(privateKey, PublicKeys.of(publicKey), new SecureRandom());
  }

  private static InMemoryKey tested(InMemoryKey key) {
    require(key.isPair());
    return key;
  }

  private static InMemoryKey matching(
      InMemoryKey key, PrivateKeyInfo info, @Nullable ASN1BitString stated) {
    return stated == null
        ? key
        : matching(
            key,
            PublicKeys.of(
                new SubjectPublicKeyInfo(info.getPrivateKeyAlgorithm(), stated.getOctets())));
  }

  private static InMemoryKey matching(InMemoryKey key, CheckedPublicKey stated) {
    require(key.verifyingKey().equals(stated));
    return key;
  }

  private static boolean isBelow(BigInteger value, BigInteger bound) {
    return value.signum() > 0 && value.compareTo(bound) < 0;
  }

  private static void require(boolean sound) {
    if (!sound) {
      throw new BadKeyException(DAMAGED);
    }
  }
}
