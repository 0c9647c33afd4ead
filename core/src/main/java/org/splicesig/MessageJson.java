package org.splicesig;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.splicesig.json.JsonDocuments;
import org.splicesig.json.MessageReader;
import org.splicesig.json.MessageWriter;

/**
 * Reads and writes messages as the JSON of format 1. Safe for any thread.
 *
 * <pre>{"origin":"a.example","context":"room-7","text":"hello","signature":"CAESCJ…"}</pre>
 *
 * <p>The input is one object in UTF-8, with no byte-order mark and only white space around it. It
 * has exactly one of {@code text}, {@code data} and {@code digest}. Base64 is the standard kind,
 * padded. Other members are ignored, but anywhere in the object a member that appears twice, or
 * half a surrogate pair, is malformed. So is nesting deeper than 200, a name or number of more than
 * 1,000 characters, and an object that with those around it has more than 10,000 members.
 *
 * <p>The reason in a {@link MalformedException} is printable ASCII, whatever the input was.
 */
public final class MessageJson {
  /** The longest message that {@link #reader()} accepts: 16 MiB. */
  public static final int DEFAULT_MAX_MESSAGE_BYTES = 16 << 20;

  /** The highest limit that {@link #reader(int)} accepts: 512 MiB. */
  public static final int MAX_MESSAGE_BYTES = 512 << 20;

  /**
   * A signed message, and whether its object also had {@code "revoked":true}. A gateway adds that
   * mark to a stored message whose key it has since stopped trusting.
   *
   * <p>The mark is not signed. It may lower a verdict, and its absence proves nothing.
   */
  public record Marked(SignedMessage signed, boolean revoked) {}

  private final JsonDocuments documents;
  private final int maxBytes;

  private MessageJson(int maxBytes) {
    this.maxBytes = maxBytes;
    documents = new JsonDocuments(maxBytes);
  }

  /** Returns a reader for messages of up to 16 MiB. Keep it: it is not free to make. */
  public static MessageJson reader() {
    return reader(DEFAULT_MAX_MESSAGE_BYTES);
  }

  /**
   * Returns a reader that calls a message of more than {@code maxMessageBytes} malformed. The limit
   * is on the message's own bytes, however they are spelled in JSON.
   *
   * @throws IllegalArgumentException unless the limit is 0 to {@link #MAX_MESSAGE_BYTES}
   */
  public static MessageJson reader(int maxMessageBytes) {
    if (maxMessageBytes < 0 || maxMessageBytes > MAX_MESSAGE_BYTES) {
      throw new IllegalArgumentException(
          "maxMessageBytes is " + maxMessageBytes + "; it must be 0 to " + MAX_MESSAGE_BYTES);
    }
    return new MessageJson(maxMessageBytes);
  }

  /**
   * Reads a signed message. Its signature is not decoded, let alone verified. For what a gateway
   * served, use {@link #parseMarked(byte[], int, int)}.
   */
  public SignedMessage parseSigned(byte[] json) throws MalformedException {
    return parseSigned(json, 0, json.length);
  }

  /** Reads a signed message from a part of {@code json}. */
  public SignedMessage parseSigned(byte[] json, int offset, int length) throws MalformedException {
    return documents.read(json, offset, length, parser -> MessageReader.signed(parser, maxBytes));
  }

  /**
   * Reads a signed message that is all of {@code json}, and leaves the stream open. Memory is
   * bounded by the limit on messages, however long the stream is.
   *
   * @throws IOException only if the stream does
   */
  public SignedMessage parseSigned(InputStream json) throws IOException, MalformedException {
    return documents.read(json, parser -> MessageReader.signed(parser, maxBytes));
  }

  /** Reads a signed message from a part of {@code json}, with its gateway's mark. */
  public Marked parseMarked(byte[] json, int offset, int length) throws MalformedException {
    return documents.read(json, offset, length, parser -> MessageReader.marked(parser, maxBytes));
  }

  /**
   * Reads as {@link #parseSigned(InputStream)} does, with the gateway's mark.
   *
   * @throws IOException only if the stream does
   */
  public Marked parseMarked(InputStream json) throws IOException, MalformedException {
    return documents.read(json, parser -> MessageReader.marked(parser, maxBytes));
  }

  /**
   * Reads a message to sign: {@code text}, {@code data} or {@code digest}; perhaps {@code context};
   * and perhaps {@code splice_to}, an array of strings of up to 255 bytes, each the key of a hint.
   *
   * @param defaultContext the context of a message that has no such member
   */
  public Outgoing parseOutgoing(byte[] json, int offset, int length, String defaultContext)
      throws MalformedException {
    return documents.read(
        json, offset, length, parser -> MessageReader.outgoing(parser, defaultContext, maxBytes));
  }

  /**
   * Reads a message to sign that is all of {@code json}, and leaves the stream open.
   *
   * @throws IOException only if the stream does
   */
  public Outgoing parseOutgoing(InputStream json, String defaultContext)
      throws IOException, MalformedException {
    return documents.read(json, parser -> MessageReader.outgoing(parser, defaultContext, maxBytes));
  }

  /**
   * Writes one object, with no line break in or after it, and neither flushes nor closes {@code
   * out}. The message is {@code text} if it is valid UTF-8, {@code digest} if its bytes are not
   * here, and otherwise {@code data}.
   */
  public static void write(SignedMessage signed, OutputStream out) throws IOException {
    try (JsonGenerator json = MessageWriter.generator(out)) {
      MessageWriter.write(signed, json);
    }
  }

  /** Returns what {@link #write} writes. */
  public static String toJson(SignedMessage signed) {
    var out = new ByteArrayOutputStream();
    try {
      write(signed, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toString(UTF_8);
  }
}
