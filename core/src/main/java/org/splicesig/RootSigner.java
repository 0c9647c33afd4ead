package org.splicesig;

import java.util.concurrent.CompletionStage;

/**
 * The one operation that needs the private key: signing the checkpoint of a batch. An application
 * implements it for a key that is kept elsewhere, and gives it to {@link SigningKey#of(RootSigner,
 * VerifyingKey)}.
 */
@FunctionalInterface
public interface RootSigner {
  /**
   * Signs {@code checkpoint} with the algorithm that format 1 fixes for the key's type.
   *
   * <p>An implementation may block or answer later. A started queue calls it on a thread kept for
   * the purpose, one call at a time. When the queue's deadline passes, it interrupts that thread,
   * cancels the stage and goes on, so a new call can overlap one that ignores both.
   *
   * @param checkpoint under 400 bytes, which the implementation may keep or change
   * @return the bare signature, which for ECDSA may be in DER or raw r‖s. A stage that fails, or an
   *     exception, fails that batch alone. An {@link Error}, thrown or in the stage, ends the
   *     queue.
   */
  CompletionStage<byte[]> sign(byte[] checkpoint);
}
