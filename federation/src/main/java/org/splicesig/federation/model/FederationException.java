package org.splicesig.federation.model;

/**
 * A node could not do what it was asked. {@link #reason} is for the program, and the message, whose
 * wording may change, for a person. A refusal has no stack trace, so that overload is cheap.
 */
public final class FederationException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Why. Later releases may add more. */
  public enum Reason {
    /** A destination is not a peer, or has no URL. */
    UNKNOWN_PEER,
    /** The conversation is outside the prefixes that a destination shares. */
    NOT_SHARED,
    /** A context that is only to be signed is a conversation, or can become one. */
    IS_CONVERSATION,
    /** The id was used before, for another message, conversation or set of destinations. */
    ID_REUSED,
    /** Retention or a restore has overtaken the cursor. Read again with none. */
    CURSOR_EXPIRED,
    /** The cursor is from another conversation, prefix or list. */
    WRONG_CURSOR,
    /** A destination is not on the conversation's member list. */
    NOT_A_MEMBER,
    /**
     * A draft names destinations and the conversation has a relay, or names none and it has no
     * list.
     */
    WRONG_DESTINATIONS,
    /** A change needs a member list and there is none, or would make one too long. */
    BAD_MEMBERS,
    /** The conversation has no such message; for receipts, none that this node has sent. */
    UNKNOWN_MESSAGE,
    /** The id is that of a message which has been erased. */
    ERASED,
    /** Too much is waiting. Try again shortly. */
    BUSY,
    /** The key throws, hangs or has been revoked. Try again later. */
    KEY_FAILING,
    /**
     * The store is full or failing. A write may have been saved all the same, so try again with the
     * same ids.
     */
    STORE_FAILING,
    /** The node is closed. */
    CLOSED
  }

  private final Reason reason;

  /** Makes a refusal. */
  public FederationException(Reason reason, String message) {
    super(message, null, false, false);
    this.reason = reason;
  }

  /** Returns why. */
  public Reason reason() {
    return reason;
  }
}
