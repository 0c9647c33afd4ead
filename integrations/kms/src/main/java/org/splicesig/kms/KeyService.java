package org.splicesig.kms;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.CompletionStage;
import org.splicesig.SigningException;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;

/** The two requests that a service must answer, and the signing key that is made of them. */
abstract class KeyService {
  /** One line with no end, so its signature is never that of a checkpoint. */
  private static final String TEST_MESSAGE = "splicesig: a test of this key";

  /** One request for a signature. */
  interface Signing {
    byte[] sign(byte[] message) throws ServiceFault, InterruptedException;
  }

  /**
   * A key that cannot turn into another.
   *
   * @param name for people, with the service and what pins the key
   */
  record PinnedKey(String name, VerifyingKey publicKey, Signing signing) {}

  /** Makes one request for the public key. */
  abstract PinnedKey fetch() throws ServiceFault, InterruptedException;

  /** Fetches the public key and checks a signature. */
  final SigningKey open(double callsPerSecond) throws IOException {
    // Outside the quota, or a low one would hold a queue's first signature past its deadline.
    ServiceCalls opening = ServiceCalls.inRealTime(Double.POSITIVE_INFINITY);
    try {
      PinnedKey key = opening.call(this::fetch);
      byte[] message = TEST_MESSAGE.getBytes(US_ASCII);
      if (!key.publicKey().verify(message, opening.call(() -> key.signing().sign(message)))) {
        throw new IOException(
            key.name() + " gave a signature that does not verify with its own public key");
      }
      ServiceCalls calls = ServiceCalls.inRealTime(callsPerSecond);
      return SigningKey.of(checkpoint -> sign(calls, key, checkpoint), key.publicKey(), key.name());
    } catch (ServiceFault e) {
      // As a key that fails to sign, so that a server knows its start to be worth trying again.
      String message = String.valueOf(e.getMessage());
      throw e.remedy() == ServiceFault.Remedy.WAIT
          ? new IOException(message, new SigningException(message, e))
          : e;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while opening the key");
    }
  }

  /** Blocks. A queue interrupts it at the deadline. */
  private static CompletionStage<byte[]> sign(
      ServiceCalls calls, PinnedKey key, byte[] checkpoint) {
    try {
      return completedFuture(calls.call(() -> key.signing().sign(checkpoint)));
    } catch (ServiceFault e) {
      return failedFuture(new SigningException(String.valueOf(e.getMessage()), e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return failedFuture(new SigningException("interrupted while calling " + key.name(), e));
    }
  }
}
