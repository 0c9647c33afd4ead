package org.splicesig.spi;

import org.jspecify.annotations.Nullable;
import org.splicesig.SignedMessage;
import org.splicesig.internal.value.Witness;

/** A root whose signature passed, with one message under it in case a fork must be shown. */
public sealed interface CheckedRoot permits Witness {
  /** Returns about how many bytes of memory this holds. */
  long weight();

  /**
   * Returns that message, signed under this root.
   *
   * @param bridge leads from an older root to this one, and becomes the signature's one splice
   */
  SignedMessage show(@Nullable ConsistencyProof bridge);
}
