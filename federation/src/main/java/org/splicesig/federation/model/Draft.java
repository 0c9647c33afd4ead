package org.splicesig.federation.model;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Utf8;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.splicesig.Message;

/**
 * A message on its way into a conversation, which is the message's context.
 *
 * @param to the peers that are sent it, sorted. The sender always has a copy, so it may be empty.
 *     With null, it goes to the conversation's members, or to its relay
 * @param id makes a repeat harmless: a draft with an id that was sent before gets the first answer,
 *     and sends nothing. Without one, a repeat after a failure may be a second message
 */
public record Draft(Message message, @Nullable List<String> to, @Nullable String id) {
  /** The most bytes in a message. With its signature it still fits one frame of a link. */
  public static final int MAX_BYTES = 4 << 20;

  /**
   * Checks the parts.
   *
   * @throws IllegalArgumentException if the message is only a digest, is too large or is in no
   *     conversation that a user may have, or an origin or the id is not well-formed
   */
  public Draft {
    int length = message.buffer().map(ByteBuffer::remaining).orElse(-1);
    checkArgument(length >= 0, "a digest is never sent in place of a message");
    checkArgument(
        length <= MAX_BYTES, "a message has %s bytes; the limit is %s", length, MAX_BYTES);
    Contexts.conversation(message.context());
    to = to == null ? null : Contexts.origins(to);
    checkArgument(
        id == null || (!id.isEmpty() && Utf8.encodedLength(id) <= 1024),
        "an id must be 1 to 1,024 bytes of UTF-8");
  }

  /** Returns a draft with no id, for these peers; with none, for the members. */
  public static Draft of(Message message, String... to) {
    return new Draft(message, to.length == 0 ? null : List.of(to), null);
  }

  /** Returns this draft with an id that you can give again after a crash, such as a row's key. */
  public Draft withId(String id) {
    return new Draft(message, to, requireNonNull(id));
  }
}
