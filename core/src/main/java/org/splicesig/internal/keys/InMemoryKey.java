package org.splicesig.internal.keys;

import java.io.IOException;
import java.security.SecureRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.crypto.CryptoException;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.crypto.util.PrivateKeyInfoFactory;
import org.splicesig.RootSigner;
import org.splicesig.VerifyingKey;

/** A private key on the heap. It signs on the caller's thread, and on many threads at once. */
public final class InMemoryKey implements RootSigner {
  private final AsymmetricKeyParameter privateKey;
  private final CheckedPublicKey publicKey;
  private final SecureRandom random;

  InMemoryKey(AsymmetricKeyParameter privateKey, CheckedPublicKey publicKey, SecureRandom random) {
    this.privateKey = privateKey;
    this.publicKey = publicKey;
    this.random = random;
  }

  /** Returns the public half. */
  public VerifyingKey verifyingKey() {
    return publicKey;
  }

  @Override
  public CompletionStage<byte[]> sign(byte[] checkpoint) {
    try {
      return CompletableFuture.completedFuture(
          publicKey.scheme().sign(privateKey, checkpoint, random));
    } catch (CryptoException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  /** Returns whether a test signature verifies. */
  boolean isPair() {
    byte[] probe = {};
    return publicKey.verify(probe, sign(probe).toCompletableFuture().join());
  }

  /** Returns PKCS #8 version 1: OpenSSL 3.0 cannot read version 2, which adds the public key. */
  byte[] pkcs8() throws IOException {
    PrivateKeyInfo info = PrivateKeyInfoFactory.createPrivateKeyInfo(privateKey);
    return new PrivateKeyInfo(info.getPrivateKeyAlgorithm(), info.getPrivateKey().getOctets())
        .getEncoded(ASN1Encoding.DER);
  }
}
