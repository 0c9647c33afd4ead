package org.splicesig.internal.verify;

import org.splicesig.VerifyingKey;
import org.splicesig.internal.format.Checkpoint;
import org.splicesig.internal.value.Anchor;
import org.splicesig.spi.Settler;

/** One public-key operation, not yet done. */
@SuppressWarnings("ArrayRecordComponent") // Never compared or hashed.
public record RootCheck(VerifyingKey key, Checkpoint checkpoint, byte[] signature)
    implements Settler.Check {
  /** Makes the check. It throws if the key cannot tell, as when its provider has gone. */
  boolean passes() {
    return key.verify(checkpoint.bytes(), signature);
  }

  /** Returns what this check establishes, if it passes. */
  Anchor anchor() {
    return new Anchor(key, checkpoint.size(), signature);
  }
}
