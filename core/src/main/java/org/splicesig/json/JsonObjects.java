package org.splicesig.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.splicesig.MalformedException;

/**
 * Walks an object by format 1's rules: at any depth, in members that are ignored too, no name
 * appears twice and no string holds half a surrogate pair. Jackson's own check for duplicates is
 * not used, because a parser cannot go on after it.
 */
public final class JsonObjects {
  /** Bounds the names that are remembered at once: an object's, and those of the ones around it. */
  private static final int MAX_MEMBERS = 10_000;

  /** Takes the members that it knows. */
  @FunctionalInterface
  public interface Members {
    /**
     * Reads the value whose first token is the parser's current one, up to its last, or returns
     * false and leaves the parser alone.
     */
    boolean take(String name, JsonParser parser) throws IOException, MalformedException;
  }

  private JsonObjects() {}

  /**
   * Reads the object whose first token is the parser's current one. Whether it returns or throws
   * {@link MalformedException}, the parser then stands on the value's last token.
   */
  public static void read(JsonParser parser, Members members)
      throws IOException, MalformedException {
    if (!parser.isExpectedStartObjectToken()) {
      // At the top there is nothing to go on to, and the rest could only hide this cause.
      if (parser.getParsingContext().getNestingDepth() > 1) {
        parser.skipChildren();
      }
      throw new MalformedException("not a JSON object");
    }
    int depth = parser.getParsingContext().getNestingDepth();
    try {
      readMembers(parser, members, MAX_MEMBERS);
    } catch (MalformedException e) {
      while (parser.getParsingContext().getNestingDepth() >= depth) {
        parser.nextToken();
      }
      throw e;
    }
  }

  private static void readMembers(JsonParser parser, Members members, int room)
      throws IOException, MalformedException {
    Set<String> names = new HashSet<>();
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String name = parser.currentName();
      // Jackson 2.15 has no setting for this. It bounds a name as it does any string.
      if (name.length() > JsonDocuments.MAX_NAME_OR_NUMBER) {
        throw new StreamConstraintsException("a name is too long");
      }
      JsonStrings.utf8Length(name);
      if (!names.add(name)) {
        // The name is anybody's text, and the reason may go to a log or a terminal.
        throw new MalformedException(
            (name.matches("\\w{1,40}") ? '"' + name + '"' : "a member") + " appears twice");
      }
      if (names.size() > room) {
        throw new MalformedException("there are more than " + MAX_MEMBERS + " members");
      }
      parser.nextToken();
      if (!members.take(name, parser)) {
        ignore(parser, room - names.size());
      }
    }
  }

  /** The parser bounds the depth, and so the recursion. */
  private static void ignore(JsonParser parser, int room) throws IOException, MalformedException {
    switch (parser.currentToken()) {
      case START_OBJECT -> readMembers(parser, (name, value) -> false, room);
      case START_ARRAY -> {
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          ignore(parser, room);
        }
      }
      case VALUE_STRING -> JsonStrings.utf8Length(parser.getText());
      default -> {}
    }
  }
}
