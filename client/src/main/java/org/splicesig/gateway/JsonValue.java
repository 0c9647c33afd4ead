package org.splicesig.gateway;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.splicesig.MalformedException;
import org.splicesig.MessageJson;
import org.splicesig.json.JsonDocuments;

/**
 * A part of a reply. To ask it for what it is not throws {@link IllegalArgumentException}.
 *
 * @param content a map, list, string, integer or boolean; null for anything else, which the client
 *     never reads, and for a member that is absent
 */
record JsonValue(@Nullable Object content) {
  private static final JsonValue MISSING = new JsonValue(null);
  private static final JsonDocuments DOCUMENTS =
      new JsonDocuments(MessageJson.DEFAULT_MAX_MESSAGE_BYTES);

  /** Returns a value with no members for what is not JSON, such as a proxy's error page. */
  static JsonValue parse(byte[] body) {
    try {
      return DOCUMENTS.read(body, 0, body.length, JsonValue::read);
    } catch (MalformedException e) {
      return MISSING;
    }
  }

  private static JsonValue read(JsonParser parser) throws IOException {
    if (parser.hasToken(JsonToken.START_OBJECT)) {
      Map<String, JsonValue> members = new HashMap<>();
      for (String name; (name = parser.nextFieldName()) != null; ) {
        parser.nextToken();
        members.put(name, read(parser));
      }
      return new JsonValue(members);
    }
    if (parser.hasToken(JsonToken.START_ARRAY)) {
      List<JsonValue> elements = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        elements.add(read(parser));
      }
      return new JsonValue(elements);
    }
    if (parser.hasToken(JsonToken.VALUE_STRING)) {
      return new JsonValue(parser.getText());
    }
    if (parser.hasToken(JsonToken.VALUE_NUMBER_INT)) {
      return new JsonValue(parser.getNumberValue());
    }
    return parser.currentToken().isBoolean() ? new JsonValue(parser.getBooleanValue()) : MISSING;
  }

  boolean has(String name) {
    return content instanceof Map<?, ?> members && members.containsKey(name);
  }

  JsonValue get(String name) {
    return content instanceof Map<?, ?> members && members.get(name) instanceof JsonValue value
        ? value
        : MISSING;
  }

  List<JsonValue> array(String name) {
    if (get(name).content instanceof List<?> elements) {
      return elements.stream().map(JsonValue.class::cast).toList();
    }
    throw new IllegalArgumentException("it has no " + name);
  }

  List<JsonValue> array(String name, int size) {
    List<JsonValue> elements = array(name);
    checkArgument(elements.size() == size, "it does not have %s %s", size, name);
    return elements;
  }

  List<String> strings(String name) {
    return array(name).stream().map(JsonValue::text).toList();
  }

  List<String> names() {
    if (content instanceof Map<?, ?> members) {
      return members.keySet().stream().map(String.class::cast).toList();
    }
    throw new IllegalArgumentException("an object is missing");
  }

  /** Returns the element whose index this is. */
  <T> T pick(List<T> elements) {
    if (content instanceof Integer index && index >= 0 && index < elements.size()) {
      return elements.get(index);
    }
    throw new IllegalArgumentException("an index is missing, or is past its list");
  }

  Instant instant() {
    try {
      return Instant.parse(text());
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException("a time is not in the form of RFC 3339", e);
    }
  }

  @Nullable String textOrNull() {
    return content == null ? null : text();
  }

  String textOr(String otherwise) {
    return content instanceof String text ? text : otherwise;
  }

  String text() {
    if (content instanceof String text) {
      return text;
    }
    throw new IllegalArgumentException("a string is missing");
  }

  boolean flag() {
    if (content instanceof Boolean flag) {
      return flag;
    }
    throw new IllegalArgumentException("a boolean is missing");
  }

  /** Returns a member that is left out when it is false. */
  boolean marks(String name) {
    return has(name) && get(name).flag();
  }

  byte[] bytes() {
    return Base64.getDecoder().decode(text());
  }
}
