package org.splicesig;

import org.splicesig.internal.value.SignedMessageValue;

/** One message with a signature that stands alone. Equal when origin, message and signature are. */
public sealed interface SignedMessage extends Signed permits SignedMessageValue {
  /** Joins the parts as they arrived. It copies {@code signature}, and checks nothing. */
  static SignedMessage of(String origin, Message message, byte[] signature) {
    return new SignedMessageValue(origin, message, signature.clone());
  }

  /** Returns the message. */
  Message message();

  /**
   * Returns the message's identity, which is only a claim until the message is valid.
   *
   * @throws IllegalStateException if the message is malformed, which one from a signer or a verdict
   *     never is. For a stranger's message use {@link Verdict.Valid#ids}, or {@link #inspect}.
   */
  MessageId id();
}
