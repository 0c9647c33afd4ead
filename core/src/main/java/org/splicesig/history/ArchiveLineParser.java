package org.splicesig.history;

import static org.splicesig.history.ArchiveLimits.MAX_MESSAGE_BYTES;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.base.Ascii;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyDocument;
import org.splicesig.MalformedException;
import org.splicesig.MessageJson;
import org.splicesig.SignedMessage;
import org.splicesig.internal.format.Origins;
import org.splicesig.internal.tree.Hasher;
import org.splicesig.json.JsonDocuments;
import org.splicesig.json.JsonObjects;
import org.splicesig.json.JsonStrings;
import org.splicesig.json.MessageReader;
import org.splicesig.json.MessageWriter;

/**
 * Reads one line, which must be of exactly one kind. A body beside a leaf hash or a seal would be
 * checked by nothing, and yet a person or a program could take it for a message.
 */
final class ArchiveLineParser {
  private static final JsonDocuments DOCUMENTS = new JsonDocuments(MAX_MESSAGE_BYTES);

  /** The member that says what kind of line it is. */
  private @Nullable String kind;

  private byte @Nullable [] bytes;
  private @Nullable SignedMessage signed;
  private byte @Nullable [] salt;
  private @Nullable String origin;
  private @Nullable String conversation;
  private @Nullable String exporter;
  private @Nullable String timestamp;

  private ArchiveLineParser() {}

  static ArchiveLine parse(ByteBuffer line) throws MalformedException {
    var members = new ArchiveLineParser();
    return DOCUMENTS.read(
        line.array(),
        line.arrayOffset() + line.position(),
        line.remaining(),
        parser -> {
          JsonObjects.read(parser, members::take);
          return members.line();
        });
  }

  private boolean take(String name, JsonParser parser) throws IOException, MalformedException {
    switch (name) {
      case "archive", "keys", "text", "data", "leaf", "seal", "branch", "signed", "end" ->
          takeKind(name, parser);
      case "salt" -> salt = exactly(Hasher.SALT, name, parser);
      case "origin", "conversation", "exporter", "timestamp" -> {
        // On a line of another kind these are the exporter's own, and may have any type.
        if (!parser.hasToken(JsonToken.VALUE_STRING)) {
          return false;
        }
        takeString(name, JsonStrings.string(name, parser, MAX_MESSAGE_BYTES));
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private void takeString(String name, String value) {
    switch (name) {
      case "origin" -> origin = value;
      case "conversation" -> conversation = value;
      case "exporter" -> exporter = value;
      default -> timestamp = value;
    }
  }

  private void takeKind(String name, JsonParser parser) throws IOException, MalformedException {
    if (kind != null) {
      throw new MalformedException(
          "a line cannot have both \"%s\" and \"%s\"".formatted(kind, name));
    }
    kind = name;
    switch (name) {
      case "archive" -> {
        if (!parser.hasToken(JsonToken.VALUE_NUMBER_INT) || !parser.getText().equals("1")) {
          throw new MalformedException("this version reads only \"archive\":1");
        }
      }
      case "keys" -> bytes = copy(parser);
      case "text" -> bytes = JsonStrings.utf8(name, parser, MAX_MESSAGE_BYTES);
      case "data" -> bytes = JsonStrings.base64(name, parser, MAX_MESSAGE_BYTES);
      case "leaf" -> bytes = exactly(Hasher.HASH, name, parser);
      default -> {
        MessageJson.Marked marked = MessageReader.marked(parser, MAX_MESSAGE_BYTES);
        if (marked.revoked() && name.equals("signed")) {
          throw new MalformedException("the message is marked as revoked");
        }
        signed = marked.signed();
      }
    }
  }

  private ArchiveLine line() throws MalformedException {
    return switch (kind == null ? "" : kind) {
      case "archive" -> first();
      case "keys" -> new ArchiveLine.Keys(KeyDocument.parse(present(bytes, "keys")));
      case "text", "data" ->
          new ArchiveLine.Whole(
              origin(origin, "origin"), present(salt, "salt"), present(bytes, "text"));
      case "leaf" -> new ArchiveLine.Erased(origin(origin, "origin"), present(bytes, "leaf"));
      case "seal", "branch" -> {
        SignedMessage seal = present(signed, "seal");
        yield new ArchiveLine.Sealing(seal, Seal.parse(seal), "branch".equals(kind), timestamp);
      }
      case "signed" -> new ArchiveLine.Unsealed(present(signed, "signed"));
      case "end" -> new ArchiveLine.Last(present(signed, "end"));
      default -> throw new MalformedException("this is no kind of line that an archive has");
    };
  }

  private ArchiveLine first() throws MalformedException {
    try {
      return new ArchiveLine.First(
          ConversationName.require(present(conversation, "conversation")),
          origin(exporter, "exporter"));
    } catch (IllegalArgumentException e) {
      throw new MalformedException(String.valueOf(e.getMessage()));
    }
  }

  private static String origin(@Nullable String value, String name) throws MalformedException {
    String folded = Ascii.toLowerCase(present(value, name));
    if (!Origins.isValid(folded)) {
      throw new MalformedException(Origins.RULE);
    }
    return folded;
  }

  private static <T> T present(@Nullable T value, String name) throws MalformedException {
    if (value == null) {
      throw new MalformedException('"' + name + "\" is missing, or is not a string");
    }
    return value;
  }

  private static byte[] exactly(int length, String name, JsonParser parser)
      throws IOException, MalformedException {
    byte[] bytes = JsonStrings.base64(name, parser, length);
    if (bytes.length != length) {
      throw new MalformedException('"' + name + "\" has " + bytes.length + " bytes, not " + length);
    }
    return bytes;
  }

  /** Returns the current value as a document of its own. */
  private static byte[] copy(JsonParser parser) throws IOException {
    var out = new ByteArrayOutputStream();
    try (JsonGenerator json = MessageWriter.generator(out)) {
      json.copyCurrentStructure(parser);
    }
    return out.toByteArray();
  }
}
