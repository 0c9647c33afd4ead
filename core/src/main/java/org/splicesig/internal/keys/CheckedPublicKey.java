package org.splicesig.internal.keys;

import java.util.Arrays;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyId;
import org.splicesig.VerifyingKey;

/** A public key that has passed the checks of {@link PublicKeys}, in its canonical encoding. */
final class CheckedPublicKey implements VerifyingKey {
  private final Scheme scheme;
  private final String algorithm;
  private final byte[] encoded;
  private final KeyId id;
  private final BiPredicate<byte[], byte[]> check;

  CheckedPublicKey(
      Scheme scheme, String algorithm, byte[] encoded, BiPredicate<byte[], byte[]> check) {
    this.scheme = scheme;
    this.algorithm = algorithm;
    this.encoded = encoded;
    this.id = KeyId.of(encoded);
    this.check = check;
  }

  /** Returns an equal key that leaves each (data, signature) to {@code other}. */
  CheckedPublicKey verifyingWith(BiPredicate<byte[], byte[]> other) {
    return new CheckedPublicKey(scheme, algorithm, encoded, other);
  }

  Scheme scheme() {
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
    return check.test(data, signature);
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
