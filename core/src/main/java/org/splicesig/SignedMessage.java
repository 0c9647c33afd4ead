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
   * Returns the hash of the message's leaf, which with the origin is its identity. One message has
   * many valid signatures and they all have this hash, while the same bytes signed twice have two.
   * Look for duplicates among verified messages only, or a forged copy will hide the real one.
   */
  byte[] leafHash() throws MalformedException;
}
