package org.splicesig.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Base64;
import org.splicesig.MalformedException;

/** Reads the parser's current token as a string. {@code name} is the member's, for errors. */
public final class JsonStrings {
  private static final CharMatcher BASE64 =
      CharMatcher.inRange('A', 'Z')
          .or(CharMatcher.inRange('a', 'z'))
          .or(CharMatcher.anyOf("0123456789+/="));

  private JsonStrings() {}

  /** Returns a string of at most {@code maxBytes} bytes of UTF-8. */
  public static String string(String name, JsonParser parser, int maxBytes)
      throws IOException, MalformedException {
    String text = unchecked(name, parser);
    requireAtMost(name, utf8Length(text), maxBytes);
    return text;
  }

  /** Returns a string's UTF-8. */
  public static byte[] utf8(String name, JsonParser parser, int maxBytes)
      throws IOException, MalformedException {
    String text = unchecked(name, parser);
    int length = utf8Length(text);
    requireAtMost(name, length, maxBytes);
    if (length == text.length()) {
      return text.getBytes(UTF_8);
    }
    // For text that is not ASCII, getBytes takes three bytes a character and then copies them.
    byte[] bytes = new byte[length];
    UTF_8.newEncoder().encode(CharBuffer.wrap(text), ByteBuffer.wrap(bytes), true);
    return bytes;
  }

  /** Returns the bytes of a string that is their one spelling in standard base64. */
  public static byte[] base64(String name, JsonParser parser, int maxBytes)
      throws IOException, MalformedException {
    String text = unchecked(name, parser);
    byte[] bytes;
    try {
      bytes = Base64.getDecoder().decode(text);
    } catch (IllegalArgumentException e) {
      throw notBase64(name, base64Problem(text));
    }
    if (text.length() % 4 != 0) {
      throw notBase64(name, "it is cut short, or lacks its padding");
    }
    int tail = bytes.length % 3;
    if (tail != 0) {
      char last = text.charAt(text.length() - 4 + tail);
      if ((tail == 1 ? "AQgw" : "AEIMQUYcgkosw048").indexOf(last) < 0) {
        throw notBase64(name, "the unused bits at its end are not zero");
      }
    }
    requireAtMost(name, bytes.length, maxBytes);
    return bytes;
  }

  private static String base64Problem(String text) {
    int at = BASE64.negate().indexIn(text);
    if (at < 0) {
      return "it is cut short, or its padding is wrong";
    }
    char found = text.charAt(at);
    return found == '-' || found == '_'
        ? "it has '" + found + "', as the URL-safe alphabet does"
        : "character " + (at + 1) + " is " + "U+%04X".formatted(text.codePointAt(at));
  }

  private static MalformedException notBase64(String name, String why) {
    return new MalformedException('"' + name + "\" is not standard base64: " + why);
  }

  static int utf8Length(String text) throws MalformedException {
    try {
      return Utf8.encodedLength(text);
    } catch (IllegalArgumentException e) {
      throw new MalformedException("a string holds half a surrogate pair");
    }
  }

  private static String unchecked(String name, JsonParser parser)
      throws IOException, MalformedException {
    if (!parser.hasToken(JsonToken.VALUE_STRING)) {
      throw new MalformedException('"' + name + "\" must be a string");
    }
    return parser.getText();
  }

  private static void requireAtMost(String name, int bytes, int limit) throws MalformedException {
    if (bytes > limit) {
      String reason = '"' + name + "\" has " + bytes + " bytes; the limit is " + limit;
      // The format fixes the other members' limits.
      throw name.equals("text") || name.equals("data")
          ? MalformedException.ofTooLarge(reason)
          : new MalformedException(reason);
    }
  }
}
