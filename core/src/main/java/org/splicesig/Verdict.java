package org.splicesig;

import java.util.List;
import org.splicesig.internal.verify.ValidVerdict;

/**
 * The outcome of verifying a message or a bundle. Only {@link Valid} lets you act on it. These five
 * cases are all that there will be.
 */
public sealed interface Verdict {
  /** Returns the name in format 1, such as {@code valid} or {@code unknown-key}. */
  String name();

  /** Returns one line for a log or a person. Its wording may change. */
  String reason();

  /** Returns whether this is {@link Valid}. */
  default boolean isValid() {
    return this instanceof Valid;
  }

  /**
   * A trusted key of the origin signed a tree that holds each message, in its context. Whether that
   * context is one that this origin may write to, and is meant for you, is yours to check.
   */
  sealed interface Valid extends Verdict permits ValidVerdict {
    /** Returns the origin. */
    String origin();

    /** Returns the id of the key. */
    KeyId keyId();

    /** Returns the key, which a store needs beside the evidence if it came from a resolver. */
    VerifyingKey key();

    /** Returns the identity of each message, in order. */
    List<MessageId> ids();

    /**
     * Returns what was verified, with a signature that has no splices and passes the standalone
     * check: a {@link SignedMessage} for one of those, and a {@link Bundle} for a bundle. Store and
     * forward this one: a lazy verifier may never have looked at the root signature that came with
     * the message. It is put together on each call, for a few hashes.
     */
    Signed evidence();

    /**
     * Returns the {@link #evidence} with a signature for each message, as {@link Bundle#split}
     * does.
     */
    List<SignedMessage> splitEvidence();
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
   * The origin has no trusted key with this id that could be used.
   *
   * @param undecided true if nobody could tell, because a lookup failed or was not made in time, or
   *     the key threw or was added too late: the same submission may pass later. If false, the
   *     trusted keys and the resolver both know no such key, and nothing will change until they do.
   */
  record UnknownKey(String origin, KeyId keyId, String reason, boolean undecided)
      implements Verdict {
    /** Makes one for a key that is not known, with the usual reason. */
    public UnknownKey(String origin, KeyId keyId) {
      this(origin, keyId, "no trusted key of " + origin + " has the id " + keyId, false);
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
