package org.splicesig.schemes.internal.key;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyId;
import org.splicesig.VerifyingKey;

/** A scheme's public key in the library's type. */
public final class ResearchPublicKey implements VerifyingKey {
  private final Scheme scheme;
  private final Scheme.Public key;
  private final byte[] encoded;
  private final KeyId id;

  public ResearchPublicKey(Scheme scheme, Scheme.Public key) {
    this.scheme = scheme;
    this.key = key;
    encoded = new KeyEncoding(scheme, key.encoded()).toPublicDer();
    id = KeyId.ofEncodedKey(encoded);
  }

  /** Returns {@code key} as what it is, or throws {@link IllegalArgumentException}. */
  public static ResearchPublicKey of(VerifyingKey key) {
    if (key instanceof ResearchPublicKey research) {
      return research;
    }
    throw new IllegalArgumentException(key + " did not come from ResearchKeys");
  }

  public Scheme scheme() {
    return scheme;
  }

  public Scheme.Public key() {
    return key;
  }

  @Override
  public KeyId id() {
    return id;
  }

  @Override
  public String algorithm() {
    return scheme.name();
  }

  @Override
  public byte[] encoded() {
    return encoded.clone();
  }

  @Override
  public boolean verify(byte[] data, byte[] signature) {
    return key.verify(data, signature);
  }

  @Override
  public String toPem() {
    return KeyText.publicBlock(encoded);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ResearchPublicKey that && Arrays.equals(encoded, that.encoded);
  }

  @Override
  public int hashCode() {
    return id.hashCode();
  }

  @Override
  public String toString() {
    return algorithm() + " " + id;
  }
}
