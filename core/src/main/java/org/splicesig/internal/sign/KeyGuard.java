package org.splicesig.internal.sign;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.splicesig.SigningException;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.internal.format.Limits;

/** Holds a key to its rate and its deadline, and distrusts its answers. For one thread. */
final class KeyGuard {
  /** With this many calls still running after their deadlines, no more are made. */
  static final int MAX_HUNG_CALLS = 4;

  /** How the key may be called. A period of 0 sets no limit. */
  record Policy(long periodNanos, long deadlineNanos, boolean checkRoots) {}

  /** Hears, on any thread, that a call has ended, even if that is long after its deadline. */
  interface Listener {
    void answered(@Nullable Error error);
  }

  private final SigningKey key;
  private final Policy policy;
  private final Executor executor;
  private final AtomicInteger running = new AtomicInteger();
  private long lastCallAt;
  private volatile @Nullable RootCall latest;
  private volatile boolean stopped;

  KeyGuard(SigningKey key, Policy policy, Executor executor) {
    this.key = key;
    this.policy = policy;
    this.executor = executor;
  }

  /** Makes the first call and waits for it, in real time; throws unless the answer verifies. */
  void test(byte[] checkpoint, long now) {
    RootCall call = call(checkpoint, now, error -> {});
    try {
      Uninterruptibles.getUninterruptibly(call.answer(), policy.deadlineNanos(), NANOSECONDS);
    } catch (ExecutionException | CancellationException | TimeoutException e) {
      // The cause is named below.
    }
    verify(checkpoint, unchecked(call));
  }

  /** Returns the time until the rate allows a call. */
  long untilReady(long now) {
    return Math.max(0, policy.periodNanos() - (now - lastCallAt));
  }

  /** Returns the time until {@link #signature} may be asked for: an answer, or the deadline. */
  long untilOver(RootCall call, long now) {
    return call.answer().isDone()
        ? 0
        : Math.max(0, policy.deadlineNanos() - (now - call.startedAt()));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The failure is read from the answer itself.
  RootCall call(byte[] checkpoint, long now, Listener onAnswer) {
    RootCall call = new RootCall(key.signer(), checkpoint, now);
    if (running.get() >= MAX_HUNG_CALLS) {
      call.answer()
          .completeExceptionally(
              new TimeoutException(MAX_HUNG_CALLS + " earlier calls to it still hang"));
      return call;
    }
    lastCallAt = now;
    running.incrementAndGet();
    call.answer()
        .whenComplete(
            (signature, failure) -> {
              running.decrementAndGet();
              onAnswer.answered(causeOf(failure) instanceof Error error ? error : null);
            });
    latest = call;
    if (stopped) {
      call.giveUp();
    }
    executor.execute(call);
    return call;
  }

  private static @Nullable Throwable causeOf(@Nullable Throwable failure) {
    return failure instanceof CompletionException ? failure.getCause() : failure;
  }

  /** Gives up on the call in flight and on any later one. Any thread may ask for this. */
  void stop() {
    stopped = true;
    RootCall call = latest;
    if (call != null && !call.answer().isDone()) {
      call.giveUp();
    }
  }

  /** Returns the answer of a call that is over, or throws {@link SigningException}. */
  byte[] signature(RootCall call) {
    byte[] signature = unchecked(call);
    if (policy.checkRoots()) {
      verify(call.checkpoint(), signature);
    }
    return signature;
  }

  private byte[] unchecked(RootCall call) {
    if (!call.answer().isDone()) {
      call.giveUp();
      long millis = NANOSECONDS.toMillis(policy.deadlineNanos());
      throw new SigningException(
          "the key gave no signature within " + millis + " ms", new TimeoutException());
    }
    byte[] signature;
    try {
      signature = call.answer().join();
    } catch (CompletionException | CancellationException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      if (cause instanceof Error error) {
        throw error;
      }
      String why = cause.getMessage() == null ? cause.toString() : cause.getMessage();
      throw new SigningException("the key failed: " + why, cause);
    }
    if (signature.length < 1 || signature.length > Limits.MAX_ROOT_SIGNATURE) {
      throw new SigningException(
          "the key gave a signature of " + signature.length + " bytes; 1 to 65536 are allowed",
          null);
    }
    return signature;
  }

  private void verify(byte[] checkpoint, byte[] signature) {
    VerifyingKey publicKey = key.verifyingKey();
    try {
      if (publicKey.verify(checkpoint, signature)) {
        return;
      }
    } catch (Exception e) {
      throw new SigningException("the key's signature could not be checked: " + e, e);
    }
    throw new SigningException(
        "the key's signature does not verify with the public key "
            + publicKey.id()
            + ": they do not match, or the key does not sign as format 1 does for "
            + publicKey.algorithm(),
        null);
  }
}
