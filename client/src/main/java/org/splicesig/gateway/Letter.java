package org.splicesig.gateway;

import com.google.common.base.Utf8;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.splicesig.Message;

/**
 * A message on its way into a conversation, which is the message's context. Immutable.
 *
 * <p>Every letter has an id, so it is one message however often it is sent with one token. To say
 * the same thing twice, make two letters.
 */
public final class Letter {
  private static final int MAX_ID_BYTES = 255;

  private final Message message;

  /** Null for the members. */
  private final @Nullable List<String> to;

  private final String id;

  private Letter(Message message, @Nullable List<String> to, String id) {
    this.message = message;
    this.to = to;
    this.id = id;
  }

  /**
   * Returns a letter with a random id, for the conversation's members or its relay. The gateway
   * answers 400 if the conversation has neither.
   *
   * @throws IllegalArgumentException if the message is only a digest
   */
  public static Letter of(Message message) {
    return withRandomId(message, null);
  }

  /**
   * Returns a letter with a random id, for these peers.
   *
   * @param to the peers' origins; with none, only the sender's gateway has the message
   * @throws IllegalArgumentException if the message is only a digest
   */
  public static Letter of(Message message, List<String> to) {
    return withRandomId(message, List.copyOf(to));
  }

  private static Letter withRandomId(Message message, @Nullable List<String> to) {
    if (message.bytes().isEmpty()) {
      throw new IllegalArgumentException("a letter needs the message's bytes, not its digest");
    }
    return new Letter(message, to, UUID.randomUUID().toString());
  }

  /**
   * Returns this letter with an id that you can give again after a crash, such as a row's key. The
   * gateway answers 409 if the token has used the id for another message, conversation or set of
   * peers. It remembers an id for 30 days longer than the message.
   *
   * @throws IllegalArgumentException unless the id is 1 to 255 bytes of UTF-8
   */
  public Letter withId(String id) {
    if (id.isEmpty() || Utf8.encodedLength(id) > MAX_ID_BYTES) {
      throw new IllegalArgumentException("an id must be 1 to " + MAX_ID_BYTES + " bytes of UTF-8");
    }
    return new Letter(message, to, id);
  }

  /** Returns the message. */
  public Message message() {
    return message;
  }

  /** Returns the origins that it names; none if it {@link #isForMembers}. */
  public List<String> to() {
    return to == null ? List.of() : to;
  }

  /** Returns whether it leaves to the gateway where it goes. */
  public boolean isForMembers() {
    return to == null;
  }

  /** Returns the id. */
  public String id() {
    return id;
  }
}
