package org.splicesig.internal.sign;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.splicesig.RootSigner;

/** One call to the key, which may throw, block or never answer. */
final class RootCall implements Runnable {
  private final RootSigner signer;
  private final byte[] checkpoint;
  private final long startedAt;
  private final CompletableFuture<byte[]> answer = new CompletableFuture<>();

  @GuardedBy("this")
  private @Nullable Thread blocked;

  @GuardedBy("this")
  private @Nullable CompletionStage<byte[]> stage;

  @GuardedBy("this")
  private boolean givenUp;

  RootCall(RootSigner signer, byte[] checkpoint, long startedAt) {
    this.signer = signer;
    this.checkpoint = checkpoint;
    this.startedAt = startedAt;
  }

  byte[] checkpoint() {
    return checkpoint;
  }

  long startedAt() {
    return startedAt;
  }

  /** Completes when the call has really ended, even if that is long after giving up on it. */
  CompletableFuture<byte[]> answer() {
    return answer;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to answer.
  public void run() {
    try {
      begin();
      CompletionStage<byte[]> started;
      try {
        started = requireNonNull(signer.sign(checkpoint.clone()), "the signer returned null");
      } finally {
        unblock();
      }
      started.whenComplete(
          (signature, failure) -> {
            if (failure != null) {
              answer.completeExceptionally(failure);
            } else {
              answer.complete(signature == null ? new byte[0] : signature.clone());
            }
          });
      if (!follow(started)) {
        cancel(started);
      }
    } catch (Exception e) {
      answer.completeExceptionally(e);
    } catch (Error e) {
      // The queue hears of it through the answer, and ends.
      answer.completeExceptionally(e);
      throw e;
    }
  }

  private synchronized void begin() throws InterruptedException {
    if (givenUp) {
      throw new InterruptedException();
    }
    blocked = Thread.currentThread();
  }

  private synchronized void unblock() {
    blocked = null;
    if (givenUp) {
      // The thread may be the application's, and the interrupt was for the call alone.
      Thread.interrupted();
    }
  }

  private synchronized boolean follow(CompletionStage<byte[]> started) {
    stage = started;
    return !givenUp;
  }

  /** Asks the call to end. */
  @SuppressWarnings("Interruption") // The lock confines the interrupt to this call.
  void giveUp() {
    CompletionStage<byte[]> started;
    synchronized (this) {
      givenUp = true;
      started = stage;
      if (blocked != null) {
        blocked.interrupt();
      }
    }
    if (started != null) {
      cancel(started);
    }
  }

  private void cancel(CompletionStage<byte[]> stage) {
    try {
      stage.toCompletableFuture().cancel(true);
    } catch (Exception e) {
      // A stage need not be cancellable. It then counts as hung until it completes.
    } catch (Error e) {
      // Ends the call, so that the queue does not meet this error again as it fails its stages.
      answer.completeExceptionally(e);
      throw e;
    }
  }
}
