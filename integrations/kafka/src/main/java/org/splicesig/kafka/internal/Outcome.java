package org.splicesig.kafka.internal;

import org.splicesig.SignedMessage;

/** What becomes of a record. */
public sealed interface Outcome {
  /** It goes to the output, with these headers. It is bound if the signature covers its key. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared, and a copy would cost.
  record Passed(String origin, String context, boolean bound, byte[] signature) implements Outcome {
    Passed(SignedMessage signed, String context, boolean bound) {
      this(signed.origin(), context, bound, signed.signature());
    }
  }

  /** It goes to the rejected topic. */
  record Rejected(String verdict, String reason) implements Outcome {}
}
