package org.splicesig.internal.keys;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.base.Ascii;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyDocument;
import org.splicesig.KeyDocument.ListedKey;
import org.splicesig.KeyDocument.Status;
import org.splicesig.MalformedException;
import org.splicesig.SignedMessage;
import org.splicesig.VerifyingKey;
import org.splicesig.internal.format.Limits;
import org.splicesig.internal.format.Origins;
import org.splicesig.json.JsonDocuments;
import org.splicesig.json.JsonObjects;
import org.splicesig.json.JsonStrings;
import org.splicesig.json.MessageReader;

/** Reads the JSON of a {@link KeyDocument}. */
public final class KeyDocumentReader {
  private static final int MAX_ENTRIES = 4096;

  /** Several times the longest public key that format 1 allows. */
  private static final int MAX_KEY_BYTES = 1 << 14;

  private static final JsonDocuments DOCUMENTS = new JsonDocuments(MAX_KEY_BYTES);

  /** What a document says. Every statement has its message's bytes, and its list's context. */
  public record Members(
      String origin,
      List<ListedKey> keys,
      List<SignedMessage> endorsements,
      List<SignedMessage> revocations) {}

  private boolean hasFormat;
  private @Nullable String origin;
  private List<ListedKey> keys = List.of();
  private List<SignedMessage> endorsements = List.of();
  private List<SignedMessage> revocations = List.of();

  private KeyDocumentReader() {}

  /** Implements {@link KeyDocument#parse}. */
  public static Members read(byte[] json) throws MalformedException {
    if (json.length > KeyDocument.MAX_BYTES) {
      throw MalformedException.ofTooLarge(
          "too large for a key document: the limit is " + (KeyDocument.MAX_BYTES >> 20) + " MiB");
    }
    return DOCUMENTS.read(json, 0, json.length, new KeyDocumentReader()::document);
  }

  /**
   * Returns whether the text is meant as a key document, sound or not. It is JSON, as a JWK set is,
   * but only a key document has {@code public_key}.
   */
  public static boolean resembles(String text) {
    return text.stripLeading().startsWith("{") && text.contains("\"public_key\"");
  }

  private Members document(JsonParser parser) throws IOException, MalformedException {
    JsonObjects.read(parser, this::take);
    if (!hasFormat || origin == null || keys.isEmpty()) {
      throw new MalformedException("a key document needs \"format\", \"origin\" and \"keys\"");
    }
    if (!Origins.isValid(origin)) {
      throw new MalformedException(Origins.RULE);
    }
    return new Members(origin, keys, endorsements, revocations);
  }

  private boolean take(String name, JsonParser parser) throws IOException, MalformedException {
    switch (name) {
      case "format" -> {
        hasFormat = parser.hasToken(JsonToken.VALUE_NUMBER_INT) && parser.getText().equals("1");
        if (!hasFormat) {
          throw new MalformedException("this version reads only key documents of \"format\" 1");
        }
      }
      case "origin" ->
          origin = Ascii.toLowerCase(JsonStrings.string(name, parser, Limits.MAX_ORIGIN));
      case "keys" -> keys = KeyJson.array(name, parser, MAX_ENTRIES, KeyDocumentReader::key);
      case "endorsements" -> endorsements = statements(name, parser, "splicesig/key");
      case "revocations" -> revocations = statements(name, parser, "splicesig/revoke");
      default -> {
        return false;
      }
    }
    return true;
  }

  private static ListedKey key(JsonParser parser) throws IOException, MalformedException {
    Map<String, String> members =
        KeyJson.strings(parser, Set.of("key_id", "public_key", "status"), 2 * MAX_KEY_BYTES);
    Status status =
        switch (members.getOrDefault("status", "")) {
          case "current" -> Status.CURRENT;
          case "retired" -> Status.RETIRED;
          case "revoked" -> Status.REVOKED;
          default ->
              throw new MalformedException(
                  "a key's \"status\" must be current, retired or revoked");
        };
    VerifyingKey key;
    try {
      key = VerifyingKey.decode(Base64.getDecoder().decode(members.getOrDefault("public_key", "")));
    } catch (IllegalArgumentException e) {
      throw new MalformedException("a \"public_key\" cannot be used: " + e.getMessage());
    }
    if (!Ascii.equalsIgnoreCase(key.id().toString(), members.getOrDefault("key_id", ""))) {
      throw new MalformedException("key " + key.id() + " is not listed with that \"key_id\"");
    }
    return new ListedKey(key, status);
  }

  private static List<SignedMessage> statements(String name, JsonParser parser, String context)
      throws IOException, MalformedException {
    List<SignedMessage> statements =
        KeyJson.array(
            name, parser, MAX_ENTRIES, element -> MessageReader.signed(element, MAX_KEY_BYTES));
    for (SignedMessage signed : statements) {
      if (!signed.message().context().equals(context) || signed.message().bytes().isEmpty()) {
        throw new MalformedException(
            "each of \"%s\" must be a key's bytes, in the context %s".formatted(name, context));
      }
    }
    return statements;
  }
}
