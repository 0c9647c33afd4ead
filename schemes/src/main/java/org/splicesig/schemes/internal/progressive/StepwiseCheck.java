package org.splicesig.schemes.internal.progressive;

import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.splicesig.VerifyingKey;
import org.splicesig.schemes.internal.key.ResearchPublicKey;
import org.splicesig.schemes.internal.progressive.ProgressiveScheme.Steps;
import org.splicesig.schemes.progressive.CheckState;
import org.splicesig.schemes.progressive.ProgressiveCheck;

/** Counts a scheme's steps, and is the one place that calls a signature valid. */
public final class StepwiseCheck implements ProgressiveCheck {
  private static final int MAX_SIGNATURE_BYTES = 65_536;

  private final ErrorBounds bounds;
  private final int needed;
  private CheckState state;

  /** Null once the check is finished, so that a verdict does not hold on to the signature. */
  private @Nullable Steps steps;

  /** Begins a check. The caller leaves {@code signature} as it is until the check is finished. */
  public StepwiseCheck(
      ProgressiveScheme.PublicKey key, byte[] data, byte[] signature, int errorBits) {
    bounds = key.bounds();
    needed = bounds.stepsFor(errorBits);
    steps = key.begin(data, signature, needed).orElse(null);
    state = steps == null ? new CheckStates.Rejected(0) : new CheckStates.Unfinished(0, needed, 0);
  }

  /** Implements {@link ProgressiveCheck#begin}. */
  public static StepwiseCheck begin(
      VerifyingKey key, byte[] data, byte[] signature, int errorBits) {
    if (key instanceof ResearchPublicKey research
        && research.key() instanceof ProgressiveScheme.PublicKey progressive) {
      // One byte too many is refused as any more would be, so the rest need not be copied.
      byte[] copy = Arrays.copyOf(signature, Math.min(signature.length, MAX_SIGNATURE_BYTES + 1));
      return new StepwiseCheck(progressive, data, copy, errorBits);
    }
    throw new IllegalArgumentException("a key of " + key.algorithm() + " has no progressive check");
  }

  @Override
  public CheckState state() {
    return state;
  }

  @Override
  public CheckState step() {
    return take(1);
  }

  @Override
  public CheckState advance(Duration budget, LongSupplier nanoTime) {
    long nanos = TimeUnit.NANOSECONDS.convert(budget); // Saturates, where toNanos throws.
    long start = nanoTime.getAsLong();
    for (long spent = 0; steps != null && spent < nanos; spent = nanoTime.getAsLong() - start) {
      take(1);
    }
    return state;
  }

  @Override
  public CheckState.Finished finish() {
    return (CheckState.Finished) take(needed - state.steps());
  }

  private CheckState take(int count) {
    if (steps == null) {
      return state;
    }
    int passed = steps.next(count);
    int total = state.steps() + passed;
    if (passed < count) {
      state = new CheckStates.Rejected(total + 1);
    } else if (total == needed) {
      state = new CheckStates.Valid(total, bounds.log2After(total));
    } else {
      state = new CheckStates.Unfinished(total, needed - total, bounds.log2After(total));
    }
    if (state instanceof CheckState.Finished) {
      steps = null;
    }
    return state;
  }
}
