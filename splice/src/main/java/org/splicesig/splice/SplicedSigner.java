package org.splicesig.splice;

import org.splicesig.SignQueue;
import org.splicesig.SigningKey;
import org.splicesig.SpliceHint;
import org.splicesig.spi.Splicer;
import org.splicesig.splice.internal.HintSplicer;

/**
 * Signs with one tree across batches. For each of a message's {@linkplain SpliceHint hints}, its
 * signature splices to the end of the last signed batch that held that hint; with no hint, to the
 * signed batch before. Of more than 16 splices, the newest are kept.
 */
public final class SplicedSigner {
  private SplicedSigner() {}

  /**
   * Returns a builder for a queue that signs as {@code origin}.
   *
   * @throws IllegalArgumentException unless the origin is 1 to 255 of {@code A-Z a-z 0-9 . - _ :}
   */
  public static SignQueue.Builder builder(String origin, SigningKey key) {
    return Splicer.signer(origin, key, HintSplicer::new);
  }
}
