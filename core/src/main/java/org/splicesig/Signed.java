package org.splicesig;

import java.util.List;

/**
 * What a verifier takes: messages, the origin that they claim, and a signature in format 1. Holding
 * one proves nothing; any part may be forged or malformed until there is a {@link Verdict}.
 */
public sealed interface Signed permits SignedMessage, Bundle {
  /** Returns the claimed origin, with {@code A-Z} folded to lower case. */
  String origin();

  /** Returns the messages, in the order of their leaves. */
  List<Message> messages();

  /** Returns a copy of the signature. */
  byte[] signature();

  /** Returns the signature's length in bytes, without copying it. */
  int signatureLength();

  /**
   * Decodes the signature and computes its roots. This needs no key and checks none.
   *
   * @throws MalformedException where a verifier would answer {@link Verdict.Malformed}
   */
  Inspection inspect() throws MalformedException;
}
