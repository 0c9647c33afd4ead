package org.splicesig.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.base.Ascii;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.splicesig.MalformedException;
import org.splicesig.MessageJson;
import org.splicesig.Outgoing;
import org.splicesig.SignedMessage;
import org.splicesig.SpliceHint;
import org.splicesig.internal.format.Limits;
import org.splicesig.internal.format.Origins;
import org.splicesig.internal.value.SignedMessageValue;

/**
 * Reads the message whose first token is the parser's current one. Whether a method returns or
 * throws {@link MalformedException}, the parser then stands on that value's last token.
 */
public final class MessageReader {
  /** Room for any origin or context, which are what receivers are named by. */
  private static final int MAX_HINT_BYTES = 255;

  private MessageReader() {}

  /** Reads a signed message of at most {@code maxBytes}. Its signature is not looked at. */
  public static SignedMessage signed(JsonParser parser, int maxBytes)
      throws IOException, MalformedException {
    return marked(parser, maxBytes).signed();
  }

  /** Reads a signed message with its gateway's mark. */
  public static MessageJson.Marked marked(JsonParser parser, int maxBytes)
      throws IOException, MalformedException {
    var members = new SignedMembers(new MessageMembers(maxBytes));
    JsonObjects.read(parser, members);
    return new MessageJson.Marked(members.signed(), members.revoked);
  }

  /** Reads a message to sign. Each string in {@code splice_to} becomes the key of a hint. */
  public static Outgoing outgoing(JsonParser parser, String defaultContext, int maxBytes)
      throws IOException, MalformedException {
    return outgoing(parser, defaultContext, maxBytes, (name, value) -> false);
  }

  /** Reads a message to be signed, and gives the members that are not its own to {@code others}. */
  public static Outgoing outgoing(
      JsonParser parser, String defaultContext, int maxBytes, JsonObjects.Members others)
      throws IOException, MalformedException {
    var message = new MessageMembers(maxBytes);
    List<SpliceHint> hints = new ArrayList<>();
    JsonObjects.read(
        parser,
        (name, value) -> {
          if (!name.equals("splice_to")) {
            return message.take(name, value) || others.take(name, value);
          }
          readHints(value, hints);
          return true;
        });
    return new Outgoing(message.message(defaultContext), hints);
  }

  private static void readHints(JsonParser parser, List<SpliceHint> hints)
      throws IOException, MalformedException {
    boolean isArray = parser.isExpectedStartArrayToken();
    while (isArray && parser.nextToken() == JsonToken.VALUE_STRING) {
      if (hints.size() == Outgoing.MAX_HINTS) {
        throw new MalformedException(
            "\"splice_to\" has more than " + Outgoing.MAX_HINTS + " entries");
      }
      hints.add(SpliceHint.of(JsonStrings.string("splice_to", parser, MAX_HINT_BYTES)));
    }
    if (!parser.hasToken(JsonToken.END_ARRAY)) {
      throw new MalformedException("\"splice_to\" must be an array of strings");
    }
  }

  private static final class SignedMembers implements JsonObjects.Members {
    private final MessageMembers message;
    private @Nullable String origin;
    private byte @Nullable [] signature;
    private boolean revoked;

    SignedMembers(MessageMembers message) {
      this.message = message;
    }

    @Override
    public boolean take(String name, JsonParser parser) throws IOException, MalformedException {
      switch (name) {
        case "origin" ->
            origin = Ascii.toLowerCase(JsonStrings.string(name, parser, Limits.MAX_ORIGIN));
        case "signature" -> signature = JsonStrings.base64(name, parser, Limits.MAX_SIGNATURE);
        case "revoked" -> {
          // Any other value is passed over, as a member that the format does not know is.
          revoked = parser.hasToken(JsonToken.VALUE_TRUE);
          return revoked;
        }
        default -> {
          return message.take(name, parser);
        }
      }
      return true;
    }

    SignedMessage signed() throws MalformedException {
      if (signature == null) {
        throw new MalformedException("\"signature\" is missing");
      }
      if (origin == null) {
        throw new MalformedException("\"origin\" is missing");
      }
      if (!Origins.isValid(origin)) {
        throw new MalformedException(Origins.RULE);
      }
      return new SignedMessageValue(origin, message.message(""), signature);
    }
  }
}
