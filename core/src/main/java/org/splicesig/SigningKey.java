package org.splicesig;

import static java.util.Objects.requireNonNull;

import java.security.SecureRandom;
import org.splicesig.internal.keys.InMemoryKey;
import org.splicesig.internal.keys.KeyGenerator;

/** A private key, wherever it is kept, with the public key that belongs to it. */
public final class SigningKey {
  private final RootSigner signer;
  private final VerifyingKey verifyingKey;
  private final boolean inMemory;

  private SigningKey(RootSigner signer, VerifyingKey verifyingKey, boolean inMemory) {
    this.signer = requireNonNull(signer);
    this.verifyingKey = requireNonNull(verifyingKey);
    this.inMemory = inMemory;
  }

  /** Returns a new key. */
  public static SigningKey generate(Algorithm algorithm) {
    return generate(algorithm, new SecureRandom());
  }

  /** Returns a new key that takes all its randomness, for signing too, from {@code random}. */
  public static SigningKey generate(Algorithm algorithm, SecureRandom random) {
    InMemoryKey key = KeyGenerator.generate(algorithm, requireNonNull(random));
    return new SigningKey(key, key.verifyingKey(), true);
  }

  /**
   * Returns a key that is kept elsewhere, such as in a cloud KMS, and reached by {@code signer}.
   */
  public static SigningKey of(RootSigner signer, VerifyingKey verifyingKey) {
    return new SigningKey(signer, verifyingKey, false);
  }

  /** Returns the operation that signs with this key. */
  public RootSigner signer() {
    return signer;
  }

  /** Returns the public key. */
  public VerifyingKey verifyingKey() {
    return verifyingKey;
  }

  /**
   * Returns whether the library itself holds the private key, so that signing can neither hang nor
   * answer with another key.
   */
  public boolean inMemory() {
    return inMemory;
  }
}
