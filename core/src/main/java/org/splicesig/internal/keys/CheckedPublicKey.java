package org.splicesig.internal.keys;

import java.util.Arrays;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyId;
import org.splicesig.VerifyingKey;

/** A public key that has passed the checks of {@link PublicKeys}, in its canonical encoding. */
final class CheckedPublicKey implements VerifyingKey {
  private final SignatureScheme scheme;
  private final String algorithm;
  private final byte[] encoded;
  private final KeyId id;
  private final SignatureCheck bouncyCastle;
  private final SignatureCheck check;

  private record BouncyCastle(SignatureScheme scheme, AsymmetricKeyParameter key)
      implements SignatureCheck {
    @Override
    public boolean verify(byte[] data, byte[] signature) {
      return scheme.verify(key, data, signature);
    }

    @Override
    public String provider() {
      return NativeKeys.DEFAULT_PROVIDER;
    }
  }

  /** Makes a key that is offered to the native provider when it is first used. */
  CheckedPublicKey(
      SignatureScheme scheme, String algorithm, byte[] encoded, AsymmetricKeyParameter key) {
    this.scheme = scheme;
    this.algorithm = algorithm;
    this.encoded = encoded;
    this.id = KeyId.ofEncodedKey(encoded);
    this.bouncyCastle = new BouncyCastle(scheme, key);
    this.check = new NativeCheck(bouncyCastle, () -> NativeKeys.offer(this));
  }

  private CheckedPublicKey(CheckedPublicKey key, SignatureCheck check) {
    this.scheme = key.scheme;
    this.algorithm = key.algorithm;
    this.encoded = key.encoded;
    this.id = key.id;
    this.bouncyCastle = key.bouncyCastle;
    this.check = check;
  }

  /** Returns an equal key that leaves each signature to {@code other}. */
  CheckedPublicKey verifyingWith(SignatureCheck other) {
    return new CheckedPublicKey(this, other);
  }

  /** Returns an equal key that no native provider sees. */
  CheckedPublicKey onBouncyCastle() {
    return verifyingWith(bouncyCastle);
  }

  boolean verifyOnBouncyCastle(byte[] data, byte[] signature) {
    return bouncyCastle.verify(data, signature);
  }

  SignatureScheme scheme() {
    return scheme;
  }

  @Override
  public KeyId id() {
    return id;
  }

  @Override
  public String algorithm() {
    return algorithm;
  }

  @Override
  public byte[] encoded() {
    return encoded.clone();
  }

  @Override
  public boolean verify(byte[] data, byte[] signature) {
    return check.verify(data, signature);
  }

  @Override
  public String provider() {
    return check.provider();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CheckedPublicKey key && Arrays.equals(encoded, key.encoded);
  }

  @Override
  public int hashCode() {
    return id.hashCode();
  }

  @Override
  public String toString() {
    return algorithm + " " + id;
  }
}
