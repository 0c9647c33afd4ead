package org.splicesig;

import org.splicesig.internal.verify.StandaloneVerifier;

/**
 * The standalone check of format 1: one message or bundle, judged by its own root signature, at
 * once. Safe for any thread.
 *
 * <p>It remembers the checkpoints that passed, so that a batch costs one root check, but always
 * gives the verdict that an empty cache would.
 */
public sealed interface Verifier permits StandaloneVerifier {
  /** Returns a verifier that trusts {@code keys} as they stand at each call, and caches 4 MiB. */
  static Verifier of(TrustedKeys keys) {
    return of(keys, 4 << 20);
  }

  /** Returns a verifier whose cache holds at most {@code cacheBytes}; 0 checks every root. */
  static Verifier of(TrustedKeys keys, long cacheBytes) {
    return new StandaloneVerifier(keys, cacheBytes);
  }

  /** Returns the verdict. Bad input gives a verdict too, never an exception. */
  Verdict verify(Signed signed);

  /** Returns how many root signatures this verifier has checked. */
  long rootChecks();
}
