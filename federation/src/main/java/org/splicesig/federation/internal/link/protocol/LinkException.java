package org.splicesig.federation.internal.link.protocol;

import org.splicesig.federation.internal.wire.Frame;

/** Ends a link. Its message is told to the other side, and so holds nothing private. */
public final class LinkException extends Exception {
  public LinkException(String reason) {
    super(reason, null, false, false);
  }

  static LinkException outOfTurn(Frame frame) {
    return new LinkException(
        frame instanceof Frame.Goodbye goodbye
            ? "the peer says: " + goodbye.reason()
            : "a frame came out of turn: " + frame.getClass().getSimpleName());
  }
}
