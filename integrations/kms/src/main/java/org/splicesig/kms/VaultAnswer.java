package org.splicesig.kms;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.splicesig.MalformedException;
import org.splicesig.json.JsonDocuments;
import org.splicesig.json.JsonObjects;
import org.splicesig.json.JsonStrings;

/** The members of Vault's answers that are used. One that is missing stays empty. */
final class VaultAnswer {
  static final int MAX_BYTES = 4 << 20;
  private static final JsonDocuments JSON = new JsonDocuments(MAX_BYTES);

  final List<String> errors = new ArrayList<>();

  /** By version, the latest first. */
  final SortedMap<Integer, String> publicKeys = new TreeMap<>(Comparator.reverseOrder());

  String type = "";
  boolean derived;
  String signature = "";

  private VaultAnswer() {}

  static VaultAnswer read(byte[] json) throws MalformedException {
    if (json.length > MAX_BYTES) {
      throw new MalformedException("it has more than " + MAX_BYTES + " bytes");
    }
    return JSON.read(
        json,
        0,
        json.length,
        parser -> {
          var answer = new VaultAnswer();
          JsonObjects.read(parser, answer::top);
          return answer;
        });
  }

  private boolean top(String name, JsonParser parser) throws IOException, MalformedException {
    if (name.equals("errors") && parser.isExpectedStartArrayToken()) {
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        errors.add(JsonStrings.string(name, parser, MAX_BYTES));
      }
      return true;
    }
    return name.equals("data") && object(parser, this::data);
  }

  private boolean data(String name, JsonParser parser) throws IOException, MalformedException {
    switch (name) {
      case "type" -> type = JsonStrings.string(name, parser, MAX_BYTES);
      case "signature" -> signature = JsonStrings.string(name, parser, MAX_BYTES);
      case "derived" -> {
        derived = parser.hasToken(JsonToken.VALUE_TRUE);
        return false;
      }
      default -> {
        return name.equals("keys") && object(parser, this::version);
      }
    }
    return true;
  }

  /** A version of a symmetric key is a number, not an object. */
  private boolean version(String version, JsonParser parser)
      throws IOException, MalformedException {
    return version.matches("[1-9][0-9]{0,8}")
        && object(
            parser,
            (name, value) -> {
              if (name.equals("public_key")) {
                publicKeys.put(
                    Integer.valueOf(version), JsonStrings.string(name, value, MAX_BYTES));
              }
              return name.equals("public_key");
            });
  }

  private static boolean object(JsonParser parser, JsonObjects.Members members)
      throws IOException, MalformedException {
    if (!parser.isExpectedStartObjectToken()) {
      return false;
    }
    JsonObjects.read(parser, members);
    return true;
  }
}
