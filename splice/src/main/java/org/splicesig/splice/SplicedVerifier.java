package org.splicesig.splice;

import org.splicesig.TrustedKeys;
import org.splicesig.Verdict;
import org.splicesig.VerifyQueue;
import org.splicesig.spi.Settler;
import org.splicesig.splice.internal.Graph;

/**
 * The lazy verifier. A force checks the newest root that leads to the message, and that settles
 * every message under it and under the roots that it splices to, oldest root first.
 *
 * <p>Whatever else is submitted, in whatever order, a message that passes the standalone check ends
 * valid, and none ends valid that the signer did not put in its tree. Forgeries can cost a force
 * two more root checks and a bounded search.
 *
 * <p>A message whose own root signature is damaged can also end valid, since that signature may
 * never be looked at. So store and forward {@link Verdict.Valid#evidence}, not what arrived.
 */
public final class SplicedVerifier {
  private SplicedVerifier() {}

  /** Returns a builder for a queue that trusts {@code keys} as they stand at each verdict. */
  public static VerifyQueue.Builder builder(TrustedKeys keys) {
    return Settler.verifier(keys, Graph::new);
  }
}
