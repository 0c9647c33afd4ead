package org.splicesig.internal.keys;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.math.BigInteger;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.bouncycastle.crypto.signers.PlainDSAEncoding;
import org.bouncycastle.crypto.signers.StandardDSAEncoding;
import org.splicesig.RootSigner;
import org.splicesig.VerifyingKey;

/**
 * Lets a key that is kept elsewhere give an ECDSA signature as r and s side by side (IEEE P1363),
 * as Azure Key Vault does. Format 1 has only DER, so it is rewritten before anything sees it.
 */
public final class RawEcdsa implements RootSigner {
  private final RootSigner signer;
  private final BigInteger order;

  private RawEcdsa(RootSigner signer, BigInteger order) {
    this.signer = signer;
    this.order = order;
  }

  /** Returns a signer whose answers are in DER, or {@code signer} if the key is not ECDSA. */
  public static RootSigner acceptedFrom(RootSigner signer, VerifyingKey key) {
    return switch (key.algorithm()) {
      case "ecdsa-p256" -> new RawEcdsa(signer, Curves.P256.getN());
      case "ecdsa-p384" -> new RawEcdsa(signer, Curves.P384.getN());
      default -> signer;
    };
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to the stage that is returned.
  public CompletionStage<byte[]> sign(byte[] checkpoint) {
    CompletionStage<byte[]> call =
        requireNonNull(signer.sign(checkpoint), "the signer returned null");
    // With thenApply, a queue's cancellation would not reach the call.
    var answer =
        new CompletableFuture<byte[]>() {
          @Override
          public boolean cancel(boolean interrupt) {
            return call.toCompletableFuture().cancel(interrupt);
          }
        };
    call.whenComplete(
        (signature, failure) -> {
          if (failure != null) {
            answer.completeExceptionally(failure);
          } else {
            answer.complete(signature == null ? new byte[0] : toDer(signature));
          }
        });
    return answer;
  }

  /** What is in neither form is left for the queue's check to refuse. */
  private byte[] toDer(byte[] signature) {
    try {
      BigInteger[] parts = PlainDSAEncoding.INSTANCE.decode(order, signature);
      return isDer(signature)
          ? signature
          : StandardDSAEncoding.INSTANCE.encode(order, parts[0], parts[1]);
    } catch (IOException | IllegalArgumentException notRaw) {
      return signature;
    }
  }

  // DER is as short as the raw form only if r and s start with six zero bytes between them.
  private boolean isDer(byte[] signature) {
    try {
      StandardDSAEncoding.INSTANCE.decode(order, signature);
      return true;
    } catch (IOException | RuntimeException e) {
      return false;
    }
  }
}
