package org.splicesig.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.splicesig.json.MessageWriter.writeBase64;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.base.Strings;
import com.google.common.base.Utf8;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import org.splicesig.Message;
import org.splicesig.MessageId;
import org.splicesig.Outgoing;
import org.splicesig.SignedMessage;
import org.splicesig.json.MessageWriter;

/** Writes the bodies and queries of the client's requests. */
final class Requests {
  /** Writes members into an object that is open. */
  private interface Members {
    void write(JsonGenerator json) throws IOException;
  }

  /** Writes the members that stand for one element of a list. */
  private interface ElementMembers<T> {
    void write(T element, JsonGenerator json) throws IOException;
  }

  private Requests() {}

  static byte[] sign(List<Outgoing> messages) {
    return object(json -> writeMessages(messages, Requests::writeOutgoing, json));
  }

  static byte[] verify(List<SignedMessage> messages) {
    return object(json -> writeMessages(messages, Requests::writeToVerify, json));
  }

  static byte[] letter(Letter letter) {
    return object(json -> writeLetter(letter, json));
  }

  /** Joins what {@link #letter} wrote. */
  static byte[] send(List<byte[]> letters) {
    var out = new ByteArrayOutputStream();
    out.writeBytes("{\"messages\":[".getBytes(UTF_8));
    for (int i = 0; i < letters.size(); i++) {
      if (i > 0) {
        out.write(',');
      }
      out.writeBytes(letters.get(i));
    }
    out.writeBytes("]}".getBytes(UTF_8));
    return out.toByteArray();
  }

  static byte[] members(String conversation, MemberEdit edit) {
    return object(
        json -> {
          json.writeStringField("conversation", wellFormed(conversation));
          if (edit.add != null) {
            writeStrings("add", edit.add, json);
            json.writeBooleanField("history", edit.history);
          }
          writeStrings("remove", edit.remove, json);
          if (edit.relay != null) {
            json.writeBooleanField("relay", edit.relay);
          }
          if (edit.via != null) {
            json.writeStringField("via", Strings.emptyToNull(edit.via));
          }
        });
  }

  static byte[] forward(List<SignedMessage> messages, List<String> to) {
    return object(
        json -> {
          writeStrings("to", to, json);
          writeMessages(messages, Requests::writeToForward, json);
        });
  }

  static byte[] history(String conversation, List<String> to, Optional<String> after) {
    return object(
        json -> {
          writeStrings("to", to, json);
          json.writeStringField("conversation", wellFormed(conversation));
          if (after.isPresent()) {
            json.writeStringField("after", after.get());
          }
        });
  }

  static byte[] seal(Optional<String> conversation) {
    return object(
        json -> {
          if (conversation.isPresent()) {
            json.writeStringField("conversation", wellFormed(conversation.get()));
          }
        });
  }

  static byte[] erase(String conversation, List<MessageId> messages) {
    return object(
        json -> {
          json.writeStringField("conversation", wellFormed(conversation));
          writeMessages(messages, Requests::writeId, json);
        });
  }

  /** Returns one parameter of a query. */
  static String parameter(String name, String value) {
    return name + "=" + URLEncoder.encode(wellFormed(value), UTF_8);
  }

  /** Throws for half a surrogate pair, which no name can hold. */
  private static String wellFormed(String name) {
    int unused = Utf8.encodedLength(name);
    return name;
  }

  private static void writeOutgoing(Outgoing outgoing, JsonGenerator json) throws IOException {
    writeMessage(outgoing.message(), Optional.empty(), json);
    if (!outgoing.hints().isEmpty()) {
      List<String> keys = outgoing.hints().stream().map(hint -> hint.key().toString()).toList();
      writeStrings("splice_to", keys, json);
    }
  }

  private static void writeId(MessageId id, JsonGenerator json) throws IOException {
    json.writeStringField("origin", id.origin());
    writeBase64("leaf", id.leafHash(), json);
  }

  private static void writeToVerify(SignedMessage signed, JsonGenerator json) throws IOException {
    writeMessage(signed.message(), Optional.empty(), json);
    writeSignature(signed, json);
  }

  private static void writeToForward(SignedMessage signed, JsonGenerator json) throws IOException {
    writeMessage(signed.message(), signed.message().bytes(), json);
    writeSignature(signed, json);
  }

  private static void writeLetter(Letter letter, JsonGenerator json) throws IOException {
    if (!letter.isForMembers()) {
      writeStrings("to", letter.to(), json);
    }
    json.writeStringField("conversation", wellFormed(letter.message().context()));
    json.writeStringField("id", letter.id());
    writeBase64("data", letter.message().bytes().orElseThrow(), json);
  }

  /** Writes the context, and the bytes if they are given or else the digest. */
  private static void writeMessage(Message message, Optional<byte[]> bytes, JsonGenerator json)
      throws IOException {
    writeBase64(bytes.isPresent() ? "data" : "digest", bytes.orElseGet(message::digest), json);
    if (!message.context().isEmpty()) {
      json.writeStringField("context", wellFormed(message.context()));
    }
  }

  private static void writeSignature(SignedMessage signed, JsonGenerator json) throws IOException {
    json.writeStringField("origin", signed.origin());
    writeBase64("signature", signed.signature(), json);
  }

  private static void writeStrings(String name, List<String> strings, JsonGenerator json)
      throws IOException {
    json.writeFieldName(name);
    json.writeArray(List.copyOf(strings).toArray(String[]::new), 0, strings.size());
  }

  private static <T> void writeMessages(
      List<T> elements, ElementMembers<T> members, JsonGenerator json) throws IOException {
    json.writeArrayFieldStart("messages");
    for (T element : elements) {
      json.writeStartObject();
      members.write(element, json);
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private static byte[] object(Members members) {
    var out = new ByteArrayOutputStream();
    try (JsonGenerator json = MessageWriter.generator(out)) {
      json.writeStartObject();
      members.write(json);
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }
}
