package org.splicesig.internal.keys;

import java.security.SecureRandom;
import org.bouncycastle.crypto.CipherParameters;
import org.bouncycastle.crypto.CryptoException;
import org.bouncycastle.crypto.Signer;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.digests.SHA384Digest;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.crypto.params.ParametersWithRandom;
import org.bouncycastle.crypto.params.RSAKeyParameters;
import org.bouncycastle.crypto.signers.DSADigestSigner;
import org.bouncycastle.crypto.signers.DSASigner;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.bouncycastle.crypto.signers.Ed25519Signer;
import org.bouncycastle.crypto.signers.HMacDSAKCalculator;
import org.bouncycastle.crypto.signers.RSADigestSigner;

/**
 * The root signatures of format 1, on BouncyCastle's own API, which needs no registered provider.
 * Each call has a signer to itself; what is worth keeping between calls, such as a decoded point
 * and its multiples, lives in the key.
 */
enum SignatureScheme {
  ED25519("Ed25519"),
  ECDSA_P256("SHA256withECDSA"),
  ECDSA_P384("SHA384withECDSA"),
  RSA("SHA256withRSA"),
  DSA("SHA256withDSA"),
  ML_DSA("ML-DSA"),
  SLH_DSA("SLH-DSA");

  private final String jcaName;

  SignatureScheme(String jcaName) {
    this.jcaName = jcaName;
  }

  /** Returns the name under which a JCA provider offers this scheme. */
  String jcaName() {
    return jcaName;
  }

  byte[] sign(AsymmetricKeyParameter privateKey, byte[] data, SecureRandom random)
      throws CryptoException {
    CipherParameters parameters =
        this == ED25519 ? privateKey : new ParametersWithRandom(privateKey, random);
    return this == SLH_DSA
        ? PostQuantum.signSlhDsa(parameters, data)
        : streaming(true, parameters, data).generateSignature();
  }

  boolean verify(AsymmetricKeyParameter publicKey, byte[] data, byte[] signature) {
    // RFC 8017 fixes the length. BouncyCastle alone would let anyone strip a leading zero.
    if (publicKey instanceof RSAKeyParameters rsa
        && signature.length != (rsa.getModulus().bitLength() + 7) / 8) {
      return false;
    }
    return this == SLH_DSA
        ? PostQuantum.verifySlhDsa(publicKey, data, signature)
        : streaming(false, publicKey, data).verifySignature(signature);
  }

  // DSA and ECDSA take their nonces from RFC 6979, so a poor random source cannot leak the key.
  private Signer streaming(boolean signing, CipherParameters key, byte[] data) {
    Signer signer =
        switch (this) {
          case ED25519 -> new Ed25519Signer();
          case ECDSA_P256 ->
              new DSADigestSigner(
                  new ECDSASigner(new HMacDSAKCalculator(new SHA256Digest())), new SHA256Digest());
          case ECDSA_P384 ->
              new DSADigestSigner(
                  new ECDSASigner(new HMacDSAKCalculator(new SHA384Digest())), new SHA384Digest());
          case RSA -> new RSADigestSigner(new SHA256Digest());
          case DSA ->
              new DSADigestSigner(
                  new DSASigner(new HMacDSAKCalculator(new SHA256Digest())), new SHA256Digest());
          case ML_DSA -> PostQuantum.mlDsaSigner();
          case SLH_DSA -> throw new AssertionError("SLH-DSA takes its message whole");
        };
    signer.init(signing, key);
    signer.update(data, 0, data.length);
    return signer;
  }
}
