package org.splicesig.sim.internal.cost;

import org.splicesig.Driven;
import org.splicesig.EagerVerifier;
import org.splicesig.TrustedKeys;
import org.splicesig.VerifyQueue;
import org.splicesig.splice.SigningMode;
import org.splicesig.splice.SplicedVerifier;

/** What every user of the library's queues here has in common. */
public final class ManualQueues {
  private ManualQueues() {}

  /** Returns the verifier that goes with a way of signing. */
  public static VerifyQueue.Builder verifier(SigningMode mode, TrustedKeys keys) {
    return mode == SigningMode.SPLICED
        ? SplicedVerifier.builder(keys)
        : EagerVerifier.builder(keys);
  }

  /** Does all that can be done now. */
  public static void drain(Driven queue) {
    while (queue.nanosUntilDue() == 0) {
      queue.process();
    }
  }
}
