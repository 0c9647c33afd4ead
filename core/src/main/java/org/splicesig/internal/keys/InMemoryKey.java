package org.splicesig.internal.keys;

import com.google.common.base.Suppliers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.DERTaggedObject;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.crypto.CryptoException;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.crypto.util.PrivateKeyInfoFactory;
import org.splicesig.RootSigner;
import org.splicesig.VerifyingKey;
import org.splicesig.internal.keys.NativeKeys.Handover;

/** A private key on the heap. It signs on the caller's thread, and on many threads at once. */
public final class InMemoryKey implements RootSigner {
  private final AsymmetricKeyParameter privateKey;
  private final CheckedPublicKey publicKey;
  private final SecureRandom random;
  private final Supplier<Handover> handover;

  /** Makes a key that is offered to the native provider when it is first used. */
  InMemoryKey(AsymmetricKeyParameter privateKey, CheckedPublicKey publicKey, SecureRandom random) {
    this(privateKey, publicKey, random, NativeKeys::offer);
  }

  private InMemoryKey(
      AsymmetricKeyParameter privateKey,
      CheckedPublicKey publicKey,
      SecureRandom random,
      Function<InMemoryKey, Handover> offer) {
    this.privateKey = privateKey;
    this.publicKey = publicKey;
    this.random = random;
    this.handover = Suppliers.memoize(() -> offer.apply(this));
  }

  /** Returns this key with both halves kept from the native provider, and from its randomness. */
  public InMemoryKey onBouncyCastle() {
    return new InMemoryKey(
        privateKey, publicKey.onBouncyCastle(), random, unused -> NativeKeys.ABSENT);
  }

  /** Returns the public half. */
  public VerifyingKey verifyingKey() {
    return publicKey;
  }

  CheckedPublicKey publicKey() {
    return publicKey;
  }

  /** Implements {@code SigningKey.provider}. */
  public String provider() {
    return handover.get().provider();
  }

  @Override
  public CompletionStage<byte[]> sign(byte[] checkpoint) {
    NativeOperation operation = handover.get().operation();
    try {
      return CompletableFuture.completedFuture(
          operation != null
              ? operation.sign(checkpoint)
              : publicKey.scheme().sign(privateKey, checkpoint, random));
    } catch (CryptoException | GeneralSecurityException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  /** Returns whether a test signature verifies. Which files are read is no provider's affair. */
  boolean isPair() {
    byte[] probe = {};
    return publicKey.verifyOnBouncyCastle(
        probe, onBouncyCastle().sign(probe).toCompletableFuture().join());
  }

  /** Implements {@code SigningKey.toPem}. */
  public String toPem() {
    return Pem.encode("PRIVATE KEY", pkcs8(Optional.empty()));
  }

  /** Returns PKCS #8, with an ML-DSA key as its seed alone if it has one: the form most read. */
  byte[] shortPkcs8() {
    return pkcs8(
        publicKey.scheme() == SignatureScheme.ML_DSA
            ? PostQuantum.mlDsaSeed(privateKey)
            : Optional.empty());
  }

  /** Returns PKCS #8 version 1: OpenSSL 3.0 cannot read version 2, which adds the public key. */
  private byte[] pkcs8(Optional<byte[]> seedAlone) {
    try {
      PrivateKeyInfo info = PrivateKeyInfoFactory.createPrivateKeyInfo(privateKey);
      ASN1Encodable key =
          seedAlone.isPresent()
              ? new DEROctetString(
                  new DERTaggedObject(false, 0, new DEROctetString(seedAlone.get())))
              : info.getPrivateKey();
      ASN1Encodable[] fields = {
        new ASN1Integer(BigInteger.ZERO), info.getPrivateKeyAlgorithm(), key
      };
      return new DERSequence(fields).getEncoded(ASN1Encoding.DER);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
