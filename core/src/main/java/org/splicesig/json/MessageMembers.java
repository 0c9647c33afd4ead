package org.splicesig.json;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.internal.format.Limits;
import org.splicesig.internal.tree.Hasher;
import org.splicesig.internal.value.MessageValue;

/** Collects one object's {@code text}, {@code data} or {@code digest}, and its {@code context}. */
public final class MessageMembers implements JsonObjects.Members {
  private static final String ONE_OF = "one of \"text\", \"data\" and \"digest\"";

  private final int maxBytes;
  private byte @Nullable [] content;
  private boolean isDigest;
  private @Nullable String context;

  /** Makes a collector for one message of at most {@code maxBytes}. */
  public MessageMembers(int maxBytes) {
    this.maxBytes = maxBytes;
  }

  @Override
  public boolean take(String name, JsonParser parser) throws IOException, MalformedException {
    switch (name) {
      case "text", "data", "digest" -> takeContent(name, parser);
      case "context" -> context = JsonStrings.string(name, parser, Limits.MAX_CONTEXT);
      default -> {
        return false;
      }
    }
    return true;
  }

  private void takeContent(String name, JsonParser parser) throws IOException, MalformedException {
    if (content != null) {
      throw new MalformedException("only " + ONE_OF + " may be present");
    }
    isDigest = name.equals("digest");
    content =
        name.equals("text")
            ? JsonStrings.utf8(name, parser, maxBytes)
            : JsonStrings.base64(name, parser, isDigest ? Integer.MAX_VALUE : maxBytes);
    if (isDigest && content.length != Hasher.HASH) {
      throw new MalformedException("\"digest\" has " + content.length + " bytes; SHA-256 has 32");
    }
  }

  /** Returns the message, which this call hashes. */
  public Message message(String defaultContext) throws MalformedException {
    if (content == null) {
      throw new MalformedException(ONE_OF + " must be present");
    }
    String in = context == null ? defaultContext : context;
    return isDigest ? MessageValue.ofDigest(content, in) : MessageValue.ofBytes(content, in);
  }
}
