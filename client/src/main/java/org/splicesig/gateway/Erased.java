package org.splicesig.gateway;

import org.splicesig.MessageId;

/** The gateway's word that a message has been erased. Delete any copy that you keep. Immutable. */
public final class Erased implements PageEntry {
  private final MessageId id;
  private final String conversation;
  private final String cursor;

  Erased(MessageId id, String conversation, String cursor) {
    this.id = id;
    this.conversation = conversation;
    this.cursor = cursor;
  }

  @Override
  public MessageId id() {
    return id;
  }

  /** Returns the name of the conversation that it was in. */
  public String conversation() {
    return conversation;
  }

  @Override
  public String cursor() {
    return cursor;
  }
}
