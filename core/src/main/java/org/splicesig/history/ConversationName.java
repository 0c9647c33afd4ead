package org.splicesig.history;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import org.splicesig.internal.format.Limits;

/** The rule for a conversation's name, which is the context of its messages. */
final class ConversationName {
  private ConversationName() {}

  /** Returns the name, or throws {@link IllegalArgumentException}. */
  static String require(String name) {
    checkArgument(
        UTF_8.newEncoder().canEncode(name) && name.getBytes(UTF_8).length <= Limits.MAX_CONTEXT,
        "a conversation's name is at most 255 bytes of UTF-8");
    checkArgument(
        !name.startsWith("splicesig/"), "a context under splicesig/ is not a conversation");
    return name;
  }
}
