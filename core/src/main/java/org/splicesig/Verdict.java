package org.splicesig;

import org.splicesig.internal.verify.ValidVerdict;

/** The outcome of verifying a message or a bundle. Only {@link Valid} lets you act on it. */
public sealed interface Verdict {
  /** Returns the name in format 1, such as {@code valid} or {@code unknown-key}. */
  String name();

  /** Returns one line for a log or a person. Its wording may change. */
  String reason();

  /** Returns whether this is {@link Valid}. */
  default boolean isValid() {
    return this instanceof Valid;
  }

  /** A trusted key of the origin signed a tree that holds the message, in its context. */
  sealed interface Valid extends Verdict permits ValidVerdict {
    /** Returns the origin. */
    String origin();

    /** Returns the id of the key. */
    KeyId keyId();

    /**
     * Returns the message with a signature that has no splices and passes the standalone check.
     * Store and forward this one: a lazy verifier may never have looked at the root signature that
     * the message came with. It is put together on each call, for a few hashes.
     *
     * @throws IllegalStateException if the verdict is on a bundle of several messages
     */
    SignedMessage evidence();

    /** Returns what {@link #evidence} does, for any number of messages. */
    Bundle bundleEvidence();
  }

  /**
   * The root signature does not verify for these messages. This judges the signature: another one
   * for the same message may be valid.
   */
  record Invalid(String origin, KeyId keyId) implements Verdict {
    @Override
    public String name() {
      return "invalid";
    }

    @Override
    public String reason() {
      return "the root signature does not match this origin, context, message and proof";
    }
  }

  /** The key is known and has been revoked. */
  record Revoked(String origin, KeyId keyId) implements Verdict {
    @Override
    public String name() {
      return "revoked";
    }

    @Override
    public String reason() {
      return "key " + keyId + " of " + origin + " has been revoked";
    }
  }

  /**
   * No trusted key of the origin has this id, or the key could not be fetched or used. Worth
   * retrying once keys are refreshed.
   */
  record UnknownKey(String origin, KeyId keyId, String reason) implements Verdict {
    /** Makes one with the usual reason. */
    public UnknownKey(String origin, KeyId keyId) {
      this(origin, keyId, "no trusted key of " + origin + " has the id " + keyId);
    }

    @Override
    public String name() {
      return "unknown-key";
    }
  }

  /** The signature, origin or context breaks a rule of format 1. */
  record Malformed(String reason) implements Verdict {
    @Override
    public String name() {
      return "malformed";
    }
  }
}
