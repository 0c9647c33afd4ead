package org.splicesig.gateway.internal.api;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.federation.model.Contexts;
import org.splicesig.federation.model.Draft;
import org.splicesig.gateway.internal.config.RequestLimits;
import org.splicesig.json.JsonDocuments;
import org.splicesig.json.JsonObjects;
import org.splicesig.netty.internal.http.Body;
import org.splicesig.netty.internal.http.Problem;

/** Reads {@code {"messages":[…]}} within the limits, a message at a time. */
final class MessagesBody {
  static final String NO_DIGEST = "a \"digest\" is never sent in place of a message";

  /** Reads the element whose first token is the parser's current one, up to its last. */
  interface Element<T> {
    T read(JsonParser parser, int index) throws IOException, MalformedException;
  }

  private final JsonDocuments documents;
  private final RequestLimits limits;

  MessagesBody(RequestLimits limits) {
    this.limits = limits;
    documents = new JsonDocuments(limits.messageBytes());
  }

  int maxMessageBytes() {
    return limits.messageBytes();
  }

  /** Returns the limit for a message that must fit a frame. */
  int maxCarriedBytes() {
    return Math.min(limits.messageBytes(), Draft.MAX_BYTES);
  }

  /** Returns the elements in order, or throws a 400 or 413. The body has no other member. */
  <T> List<T> read(Body body, Element<T> element) {
    return require(read(body, element, refusing("messages")));
  }

  /** Reads as {@link #read} does, but passes over other members, such as a page's cursor. */
  <T> List<T> readIgnoringOthers(Body body, Element<T> element) {
    return require(read(body, element, (name, value) -> false));
  }

  /** Refuses any member that reaches it: one that is misspelt must not pass for one left out. */
  static JsonObjects.Members refusing(String known) {
    return (name, value) -> {
      throw new MalformedException(
          "%s is an unknown member; allowed here: %s".formatted(Problem.quote(name), known));
    };
  }

  private static <T> List<T> require(Optional<List<T>> messages) {
    return messages.orElseThrow(() -> new Problem(400, "\"messages\" is missing"));
  }

  /** Reads a body whose messages may be left out, and gives its other members to {@code others}. */
  <T> Optional<List<T>> read(Body body, Element<T> element, JsonObjects.Members others) {
    return parse(body, parser -> readDocument(parser, element, others));
  }

  /** Reads a body that is an object with no messages. */
  void readObject(Body body, JsonObjects.Members members) {
    parse(
        body,
        parser -> {
          JsonObjects.read(parser, members);
          return members;
        });
  }

  private <T> T parse(Body body, JsonDocuments.ValueReader<T> reader) {
    byte[] bytes = body.array();
    // RFC 8259 lets a parser ignore a byte-order mark, and Windows writes one.
    int mark =
        body.length() >= 3
                && bytes[0] == (byte) 0xEF
                && bytes[1] == (byte) 0xBB
                && bytes[2] == (byte) 0xBF
            ? 3
            : 0;
    try {
      return documents.read(bytes, mark, body.length() - mark, reader);
    } catch (MalformedException e) {
      throw problem("", e);
    }
  }

  private <T> Optional<List<T>> readDocument(
      JsonParser parser, Element<T> element, JsonObjects.Members others)
      throws IOException, MalformedException {
    List<List<T>> found = new ArrayList<>(1);
    JsonObjects.read(
        parser,
        (name, value) ->
            name.equals("messages")
                ? found.add(readArray(value, element))
                : others.take(name, value));
    return found.stream().findFirst();
  }

  private <T> List<T> readArray(JsonParser parser, Element<T> element)
      throws IOException, MalformedException {
    if (!parser.isExpectedStartArrayToken()) {
      throw new MalformedException("\"messages\" must be an array");
    }
    List<T> elements = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      int index = elements.size();
      if (index == limits.requestMessages()) {
        throw new Problem(413, "there are more than the limit of " + index + " messages");
      }
      try {
        elements.add(element.read(parser, index));
      } catch (MalformedException e) {
        throw problem(at(index), e);
      }
    }
    return elements;
  }

  static void requireUnreserved(Message message) throws MalformedException {
    try {
      Contexts.conversation(message.context());
    } catch (IllegalArgumentException e) {
      throw new MalformedException(String.valueOf(e.getMessage()));
    }
  }

  /** Returns about the memory that a message takes, unless it could be in no conversation. */
  static long sendable(Message message) throws MalformedException {
    requireUnreserved(message);
    return message.buffer().orElseThrow(() -> new MalformedException(NO_DIGEST)).remaining()
        + message.context().length()
        + 24L;
  }

  /** Reads a member that is an array of origins, such as a {@code to}. */
  static List<String> origins(JsonParser json) throws IOException, MalformedException {
    String name = '"' + json.currentName() + '"';
    Set<String> origins = new HashSet<>();
    boolean isArray = json.isExpectedStartArrayToken();
    try {
      while (isArray
          && origins.size() <= Outgoing.MAX_HINTS
          && json.nextToken() == JsonToken.VALUE_STRING) {
        origins.add(Contexts.origin(json.getText()));
      }
      List<String> sorted = Contexts.origins(origins);
      if (!json.hasToken(JsonToken.END_ARRAY)) {
        throw new MalformedException(name + " must be an array of origins");
      }
      return sorted;
    } catch (IllegalArgumentException e) {
      throw new MalformedException("in " + name + ", " + e.getMessage());
    }
  }

  static String at(int index) {
    return "messages[" + index + "]: ";
  }

  private static Problem problem(String where, MalformedException e) {
    return new Problem(e.tooLarge() ? 413 : 400, where + e.reason());
  }
}
