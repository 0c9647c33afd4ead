package org.splicesig.internal.keys;

import static java.math.BigInteger.ONE;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.math.BigInteger;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.DSAParameter;
import org.bouncycastle.crypto.params.DSAParameters;

/**
 * Which keys format 1 takes. These checks come before any arithmetic whose cost a key's author
 * could choose.
 */
final class KeyPolicy {
  private static final int MIN_BITS = 2048;
  private static final int MAX_RSA_BITS = 16_384;
  private static final int MAX_RSA_EXPONENT_BITS = 256;
  private static final int MAX_DSA_BITS = 8192;
  private static final int MIN_DSA_SUBGROUP_BITS = 224;
  private static final int MAX_DSA_SUBGROUP_BITS = 512;

  private KeyPolicy() {}

  /** Returns the scheme that a key of this type signs with, or refuses the type by its name. */
  static SignatureScheme scheme(AlgorithmIdentifier type) {
    ASN1ObjectIdentifier oid = type.getAlgorithm();
    return switch (oid.getId()) {
      case "1.3.101.112" -> SignatureScheme.ED25519;
      case "1.2.840.10045.2.1" ->
          Curves.of(type.getParameters()).equals(Curves.P256)
              ? SignatureScheme.ECDSA_P256
              : SignatureScheme.ECDSA_P384;
      case "1.2.840.113549.1.1.1" -> SignatureScheme.RSA;
      case "1.2.840.10040.4.1" -> SignatureScheme.DSA;
      case "1.2.840.113549.1.1.10" -> throw unsupported("RSA-PSS");
      case "1.3.101.110" -> throw unsupported("X25519");
      case "1.3.101.111" -> throw unsupported("X448");
      case "1.3.101.113" -> throw unsupported("Ed448");
      default -> postQuantum(oid);
    };
  }

  // NIST numbers the parameter sets of each scheme consecutively.
  private static SignatureScheme postQuantum(ASN1ObjectIdentifier oid) {
    if (isNistSignature(oid, 17, 19)) {
      KeyLibraries.requirePostQuantum();
      return SignatureScheme.ML_DSA;
    }
    if (isNistSignature(oid, 20, 31)) {
      KeyLibraries.requirePostQuantum();
      return SignatureScheme.SLH_DSA;
    }
    if (isNistSignature(oid, 32, 34)) {
      throw unsupported("pre-hash ML-DSA");
    }
    if (isNistSignature(oid, 35, 46)) {
      throw unsupported("pre-hash SLH-DSA");
    }
    throw unsupported(oid.getId());
  }

  private static boolean isNistSignature(ASN1ObjectIdentifier oid, int first, int last) {
    for (int arc = first; arc <= last; arc++) {
      if (oid.equals(NISTObjectIdentifiers.sigAlgs.branch(Integer.toString(arc)))) {
        return true;
      }
    }
    return false;
  }

  static BadKeyException unsupported(String type) {
    return new BadKeyException(
        "keys of type %s are not supported; use Ed25519, ECDSA, RSA, DSA, ML-DSA or SLH-DSA"
            .formatted(shown(type)));
  }

  /** Returns a name from a file as it may go to a terminal or a log. */
  static String shown(String name) {
    return CharMatcher.inRange(' ', '~').negate().replaceFrom(Ascii.truncate(name, 64, "..."), '?');
  }

  static void checkRsa(BigInteger modulus, BigInteger exponent) {
    checkSize("the RSA key", modulus, MIN_BITS, MAX_RSA_BITS);
    // Under an exponent of 1, the padded message is its own signature.
    if (exponent.compareTo(ONE) <= 0
        || !exponent.testBit(0)
        || exponent.bitLength() > MAX_RSA_EXPONENT_BITS) {
      throw new BadKeyException(
          "the RSA exponent must be odd, at least 3 and at most %s bits long"
              .formatted(MAX_RSA_EXPONENT_BITS));
    }
  }

  /** Returns the group of a DSA key, once it is known that its generator has a prime order. */
  static DSAParameters dsaGroup(AlgorithmIdentifier type) {
    DSAParameter group = DSAParameter.getInstance(type.getParameters());
    BigInteger p = group.getP();
    BigInteger q = group.getQ();
    BigInteger g = group.getG();
    checkSize("the DSA key", p, MIN_BITS, MAX_DSA_BITS);
    checkSize("the DSA key's subgroup", q, MIN_DSA_SUBGROUP_BITS, MAX_DSA_SUBGROUP_BITS);
    if (g.compareTo(ONE) <= 0
        || g.compareTo(p) >= 0
        || !q.isProbablePrime(100)
        || !g.modPow(q, p).equals(ONE)) {
      throw new BadKeyException("the DSA key's parameters are not valid");
    }
    return new DSAParameters(p, q, g);
  }

  private static void checkSize(String what, BigInteger number, int minBits, int maxBits) {
    int bits = number.bitLength();
    if (bits < minBits) {
      throw new BadKeyException(
          "%s is too short: %s bits, and the least is %s".formatted(what, bits, minBits));
    }
    if (bits > maxBits) {
      throw new BadKeyException(
          "%s is too long: %s bits, and the limit is %s".formatted(what, bits, maxBits));
    }
  }
}
