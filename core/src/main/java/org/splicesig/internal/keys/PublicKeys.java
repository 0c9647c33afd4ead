package org.splicesig.internal.keys;

import static org.splicesig.internal.keys.BadKeyException.orRefuse;

import java.io.IOException;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.pkcs.RSAPublicKey;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.crypto.params.DSAPublicKeyParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.crypto.params.RSAKeyParameters;
import org.bouncycastle.crypto.util.PublicKeyFactory;
import org.bouncycastle.crypto.util.SubjectPublicKeyInfoFactory;
import org.splicesig.VerifyingKey;

/** The one way in for a public key: decodes it, checks it, and encodes it again canonically. */
public final class PublicKeys {
  private static final String DAMAGED = "the public key is damaged";

  private PublicKeys() {}

  /** Implements {@link VerifyingKey#decode}. */
  public static VerifyingKey decode(byte[] subjectPublicKeyInfo) {
    return of(subjectPublicKeyInfo);
  }

  static CheckedPublicKey of(byte[] subjectPublicKeyInfo) {
    return orRefuse(
        "the public key is not a DER SubjectPublicKeyInfo",
        () -> of(SubjectPublicKeyInfo.getInstance(subjectPublicKeyInfo)));
  }

  static CheckedPublicKey of(AsymmetricKeyParameter key) {
    return orRefuse(DAMAGED, () -> of(SubjectPublicKeyInfoFactory.createSubjectPublicKeyInfo(key)));
  }

  static CheckedPublicKey of(SubjectPublicKeyInfo info) {
    return orRefuse(
        DAMAGED,
        () -> {
          SignatureScheme scheme = KeyPolicy.scheme(info.getAlgorithm());
          AsymmetricKeyParameter key = parameters(scheme, info);
          return new CheckedPublicKey(
              scheme,
              name(scheme, key),
              SubjectPublicKeyInfoFactory.createSubjectPublicKeyInfo(key)
                  .getEncoded(ASN1Encoding.DER),
              key);
        });
  }

  // The constructors refuse a point that is off its curve or of small order, a DSA value outside
  // its subgroup, and an RSA modulus that is prime or has a small factor.
  private static AsymmetricKeyParameter parameters(
      SignatureScheme scheme, SubjectPublicKeyInfo info) throws IOException {
    return switch (scheme) {
      case ECDSA_P256, ECDSA_P384 -> {
        var curve = Curves.of(info.getAlgorithm().getParameters());
        yield new ECPublicKeyParameters(
            curve.getCurve().decodePoint(info.getPublicKeyData().getOctets()), curve);
      }
      case RSA -> {
        RSAPublicKey rsa = RSAPublicKey.getInstance(info.parsePublicKey());
        KeyPolicy.checkRsa(rsa.getModulus(), rsa.getPublicExponent());
        yield new RSAKeyParameters(false, rsa.getModulus(), rsa.getPublicExponent());
      }
      case DSA ->
          new DSAPublicKeyParameters(
              ASN1Integer.getInstance(info.parsePublicKey()).getValue(),
              KeyPolicy.dsaGroup(info.getAlgorithm()));
      case ED25519, ML_DSA, SLH_DSA -> PublicKeyFactory.createKey(info);
    };
  }

  private static String name(SignatureScheme scheme, AsymmetricKeyParameter key) {
    return switch (scheme) {
      case ED25519 -> "ed25519";
      case ECDSA_P256 -> "ecdsa-p256";
      case ECDSA_P384 -> "ecdsa-p384";
      case RSA -> "rsa-" + ((RSAKeyParameters) key).getModulus().bitLength();
      case DSA -> "dsa-" + ((DSAPublicKeyParameters) key).getParameters().getP().bitLength();
      case ML_DSA, SLH_DSA -> PostQuantum.name(key);
    };
  }
}
