package org.splicesig;

import java.util.concurrent.CompletionStage;

/** The application's own way to find a key that {@link TrustedKeys} does not hold. */
@FunctionalInterface
public interface KeyResolver {
  /**
   * Looks up a key, as soon as a message that needs it is submitted. It runs on the verifier's
   * thread, so it must not block.
   *
   * <p>A trusted or revoked answer is kept for the builder's {@code resolvedKeyLifetime}. A lookup
   * that throws, fails, takes too long or gives a key with another id ends in an {@linkplain
   * Verdict.UnknownKey#undecided undecided} verdict; a late stage is ignored, not cancelled. Such a
   * failure, like an unknown key, is remembered for the builder's {@code missedKeyLifetime}. An
   * {@link Error}, thrown or in the stage, ends the queue.
   *
   * @param origin well-formed, but chosen by whoever sent the message: do not connect to it without
   *     a policy for which hosts may be reached
   */
  CompletionStage<? extends KeyStatus> resolve(String origin, KeyId keyId);
}
