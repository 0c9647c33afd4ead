package org.splicesig.schemes.internal.key;

import java.security.SecureRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.splicesig.RootSigner;
import org.splicesig.SigningKey;

/** A scheme's private key as the library's queues call it. It signs on the caller's thread. */
public final class ResearchSigner implements RootSigner {
  private final Scheme scheme;
  private final Scheme.Secret secret;

  private ResearchSigner(Scheme scheme, Scheme.Secret secret) {
    this.scheme = scheme;
    this.secret = secret;
  }

  /** Returns a new key of {@code scheme}, which need not be in the catalog. */
  public static SigningKey generate(Scheme scheme, SecureRandom random) {
    return key(scheme, scheme.generate(random));
  }

  /** Returns a key of {@code scheme} in the library's type. */
  public static SigningKey key(Scheme scheme, Scheme.Secret secret) {
    return SigningKey.of(
        new ResearchSigner(scheme, secret), new ResearchPublicKey(scheme, secret.publicKey()));
  }

  /** Undoes {@link #key}, or throws {@link IllegalArgumentException}. */
  public static ResearchSigner of(SigningKey key) {
    if (key.signer() instanceof ResearchSigner signer) {
      return signer;
    }
    throw new IllegalArgumentException(key + " did not come from ResearchKeys");
  }

  public Scheme scheme() {
    return scheme;
  }

  public Scheme.Secret secret() {
    return secret;
  }

  @Override
  public CompletionStage<byte[]> sign(byte[] checkpoint) {
    return CompletableFuture.completedFuture(secret.sign(checkpoint));
  }
}
