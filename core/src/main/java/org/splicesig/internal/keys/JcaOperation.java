package org.splicesig.internal.keys;

import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.PublicKey;
import java.security.Signature;

/**
 * Signs or verifies with one key on one JCA provider. Each call gets a new {@link Signature}, as
 * one is neither thread-safe nor fit for a retry.
 */
record JcaOperation(String algorithm, Provider provider, Initializer initializer) {
  interface Initializer {
    void init(Signature signature) throws InvalidKeyException;
  }

  static JcaOperation signing(SignatureScheme scheme, PrivateKey key, Provider provider) {
    return new JcaOperation(
        name(scheme, key.getAlgorithm(), provider), provider, s -> s.initSign(key));
  }

  static JcaOperation verifying(SignatureScheme scheme, PublicKey key, Provider provider) {
    return new JcaOperation(
        name(scheme, key.getAlgorithm(), provider), provider, s -> s.initVerify(key));
  }

  // Some providers offer SLH-DSA only under the name of each parameter set, which keys carry.
  private static String name(SignatureScheme scheme, String keyAlgorithm, Provider provider) {
    return scheme == SignatureScheme.SLH_DSA
            && provider.getService("Signature", scheme.jcaName()) == null
        ? keyAlgorithm
        : scheme.jcaName();
  }

  JcaOperation named(String other) {
    return new JcaOperation(other, provider, initializer);
  }

  byte[] sign(byte[] data) throws GeneralSecurityException {
    Signature signature = initialized();
    signature.update(data);
    return signature.sign();
  }

  boolean verify(byte[] data, byte[] claimed) throws GeneralSecurityException {
    Signature signature = initialized();
    signature.update(data);
    return signature.verify(claimed);
  }

  /** Throws {@link BadKeyException} if the provider lacks the algorithm or refuses the key. */
  void tryOut() {
    try {
      initialized();
    } catch (NoSuchAlgorithmException e) {
      throw new BadKeyException(
          "provider %s does not offer %s".formatted(provider.getName(), algorithm), e);
    } catch (InvalidKeyException e) {
      throw new BadKeyException(
          "provider %s cannot use this key for %s".formatted(provider.getName(), algorithm), e);
    }
  }

  Signature initialized() throws NoSuchAlgorithmException, InvalidKeyException {
    Signature signature = Signature.getInstance(algorithm, provider);
    initializer.init(signature);
    return signature;
  }
}
