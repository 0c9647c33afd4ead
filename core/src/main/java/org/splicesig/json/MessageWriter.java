package org.splicesig.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.google.common.base.Utf8;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Base64;
import java.util.function.UnaryOperator;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.internal.value.MessageValue;
import org.splicesig.internal.value.SignedValue;

/** Writes signed messages without decoding or copying their bytes. */
public final class MessageWriter {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
          .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
          .build();

  private MessageWriter() {}

  /** Returns a generator that neither flushes nor closes {@code out}. */
  public static JsonGenerator generator(OutputStream out) throws IOException {
    return FACTORY.createGenerator(out);
  }

  /** Writes one object. The generator must write bytes, not characters. */
  public static void write(SignedMessage signed, JsonGenerator json) throws IOException {
    json.writeStartObject();
    writeMembers(signed, json, Base64.getEncoder()::encode);
    json.writeEndObject();
  }

  /**
   * Writes into an object that the caller opens and closes, with its own way to base64 for the
   * signature.
   */
  public static void writeMembers(
      SignedMessage signed, JsonGenerator json, UnaryOperator<byte[]> encoder) throws IOException {
    Message message = signed.message();
    json.writeStringField("origin", signed.origin());
    if (!message.context().isEmpty()) {
      json.writeStringField("context", message.context());
    }
    writeContent(message, json);
    writeEncoded("signature", encoder.apply(SignedValue.of(signed).rawSignature()), json);
  }

  /** Writes a message's {@code text}, {@code data} or {@code digest} into an open object. */
  public static void writeContent(Message message, JsonGenerator json) throws IOException {
    byte[] bytes = MessageValue.of(message).rawBytes();
    if (bytes == null) {
      writeBase64("digest", message.digest(), json);
    } else if (Utf8.isWellFormed(bytes)) {
      json.writeFieldName("text");
      json.writeUTF8String(bytes, 0, bytes.length);
    } else {
      writeBase64("data", bytes, json);
    }
  }

  /** Writes a member in standard base64, which needs no escapes. */
  public static void writeBase64(String name, byte[] bytes, JsonGenerator json) throws IOException {
    writeEncoded(name, Base64.getEncoder().encode(bytes), json);
  }

  private static void writeEncoded(String name, byte[] encoded, JsonGenerator json)
      throws IOException {
    json.writeFieldName(name);
    json.writeRawUTF8String(encoded, 0, encoded.length);
  }
}
