package org.splicesig.internal.keys;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.splicesig.MalformedException;
import org.splicesig.json.JsonDocuments;
import org.splicesig.json.JsonObjects;
import org.splicesig.json.JsonStrings;

/** The shapes of JSON that key documents and JWK sets share. */
final class KeyJson {
  private KeyJson() {}

  /** Reads an object, and returns those of its members in {@code names}, which must be strings. */
  static Map<String, String> strings(JsonParser parser, Set<String> names, int maxBytes)
      throws IOException, MalformedException {
    Map<String, String> strings = new HashMap<>();
    JsonObjects.read(
        parser,
        (name, value) -> {
          if (names.contains(name)) {
            strings.put(name, JsonStrings.string(name, value, maxBytes));
          }
          return names.contains(name);
        });
    return strings;
  }

  /** Reads the array whose first token is the parser's current one. {@code name} is for errors. */
  static <T> List<T> array(
      String name, JsonParser parser, int maxLength, JsonDocuments.ValueReader<T> element)
      throws IOException, MalformedException {
    if (!parser.isExpectedStartArrayToken()) {
      throw new MalformedException('"' + name + "\" must be an array");
    }
    List<T> elements = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      if (elements.size() == maxLength) {
        throw new MalformedException('"' + name + "\" has more than " + maxLength + " entries");
      }
      elements.add(element.read(parser));
    }
    return elements;
  }
}
