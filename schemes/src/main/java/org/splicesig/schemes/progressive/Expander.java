package org.splicesig.schemes.progressive;

import java.io.IOException;
import java.security.SecureRandom;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.crypto.util.PublicKeyFactory;
import org.splicesig.VerifyingKey;
import org.splicesig.schemes.internal.catalog.SchemeCatalog;
import org.splicesig.schemes.internal.key.ResearchPublicKey;
import org.splicesig.schemes.internal.progressive.ExpandingScheme;
import org.splicesig.schemes.internal.progressive.ExpandingScheme.ExpandingKey;

/**
 * Turns ordinary RSA and ECDSA signatures into ones that are quicker to check, and back, with no
 * private key. Ordinary means with SHA-256, and PKCS #1 v1.5 for RSA or DER for ECDSA. It is safe
 * for any thread, and changes and keeps no array.
 *
 * <pre>{@code
 * Expander expander = Expander.of("rsa-2048-progressive", rsaPublicKey.getEncoded());
 * byte[] expanded = expander.expand(data, signature);
 * boolean valid = expander.verifyingKey().verify(data, expanded);
 * }</pre>
 */
public final class Expander {
  /** Several times what the largest key of these schemes takes. */
  private static final int MAX_KEY_BYTES = 4096;

  private final VerifyingKey verifyingKey;
  private final ExpandingKey key;

  private Expander(VerifyingKey verifyingKey, ExpandingKey key) {
    this.verifyingKey = verifyingKey;
    this.key = key;
  }

  /**
   * Returns the expander of an ordinary public key.
   *
   * @param scheme such as {@code rsa-2048-progressive} or {@code ecdsa-p256-fast}
   * @param subjectPublicKeyInfo in DER, as {@link VerifyingKey#encoded} and {@link
   *     java.security.PublicKey#getEncoded} give it
   * @throws IllegalArgumentException if the scheme expands nothing, or the key is damaged or has
   *     another type, size, curve or exponent than the scheme's
   */
  public static Expander of(String scheme, byte[] subjectPublicKeyInfo) {
    if (!(SchemeCatalog.named(scheme) instanceof ExpandingScheme expanding)) {
      throw expandsNothing(scheme);
    }
    ExpandingKey key = expanding.adopt(decode(subjectPublicKeyInfo), new SecureRandom());
    return new Expander(new ResearchPublicKey(expanding, key), key);
  }

  /**
   * Returns the expander of a research key.
   *
   * @throws IllegalArgumentException unless its scheme is one that expands RSA or ECDSA
   */
  public static Expander of(VerifyingKey key) {
    if (key instanceof ResearchPublicKey research
        && research.key() instanceof ExpandingKey expanding) {
      return new Expander(key, expanding);
    }
    throw expandsNothing(key.algorithm());
  }

  private static IllegalArgumentException expandsNothing(String scheme) {
    return new IllegalArgumentException(scheme + " is not a scheme of expanded signatures");
  }

  private static AsymmetricKeyParameter decode(byte[] der) {
    if (der.length > MAX_KEY_BYTES) {
      throw new IllegalArgumentException(
          "the public key has %s bytes, and the limit is %s".formatted(der.length, MAX_KEY_BYTES));
    }
    try {
      return PublicKeyFactory.createKey(der);
    } catch (IOException | RuntimeException e) {
      // BouncyCastle's decoders signal bad input with unchecked exceptions of many types.
      throw new IllegalArgumentException("the public key is damaged, or not in DER", e);
    }
  }

  /** Returns the research key that checks expanded signatures. Its id is not the ordinary key's. */
  public VerifyingKey verifyingKey() {
    return verifyingKey;
  }

  /**
   * Returns the expanded signature. This costs as much as 10 to 20 ordinary checks.
   *
   * @throws IllegalArgumentException unless {@code ordinary} is a valid signature of {@code data},
   *     or for an ECDSA nonce that its signer worked out so that the check would lack a slope
   */
  public byte[] expand(byte[] data, byte[] ordinary) {
    return key.expand(data, ordinary);
  }

  /**
   * Returns the ordinary signature that was expanded. It is not checked.
   *
   * @throws IllegalArgumentException if {@code expanded} has the wrong length, or numbers that no
   *     ordinary signature can hold
   */
  public byte[] shrink(byte[] expanded) {
    return key.shrink(expanded);
  }
}
