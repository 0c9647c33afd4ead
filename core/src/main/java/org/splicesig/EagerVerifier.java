package org.splicesig;

import java.time.Duration;
import org.splicesig.internal.verify.EagerSettler;
import org.splicesig.internal.verify.VerifyQueueBuilder;

/**
 * A queue that gives each message the standalone verdict as soon as it can, forced ones first. It
 * ignores splices, so every batch costs a root check.
 */
public final class EagerVerifier {
  private EagerVerifier() {}

  /** Returns a builder for a queue that trusts {@code keys} as they stand at each verdict. */
  public static VerifyQueue.Builder builder(TrustedKeys keys) {
    return new VerifyQueueBuilder(keys, EagerSettler::new).idleDelay(Duration.ZERO);
  }
}
