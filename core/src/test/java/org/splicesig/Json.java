package org.splicesig;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A file of test vectors, as a tree. */
public record Json(String text, List<Json> items, Map<String, Json> members) {
  public static Json read(InputStream in) throws IOException {
    try (JsonParser parser = new JsonFactory().createParser(in)) {
      parser.nextToken();
      return read(parser);
    }
  }

  private static Json read(JsonParser parser) throws IOException {
    Json value = new Json(parser.getText(), new ArrayList<>(), new LinkedHashMap<>());
    if (parser.hasToken(JsonToken.START_ARRAY)) {
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        value.items.add(read(parser));
      }
    } else if (parser.hasToken(JsonToken.START_OBJECT)) {
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        parser.nextToken();
        value.members.put(name, read(parser));
      }
    }
    return value;
  }

  public Json get(String name) {
    return members.get(name);
  }
}
