package org.splicesig.history;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.base.Utf8;
import com.google.common.hash.Hashing;
import com.google.common.hash.HashingOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyDocument;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.internal.format.Origins;
import org.splicesig.internal.value.MessageValue;
import org.splicesig.json.JsonDocuments;
import org.splicesig.json.MessageWriter;

/**
 * Writes an archive a line at a time, and keeps nothing of them but their hash. Not thread-safe.
 *
 * <pre>{@code
 * var archive = new ArchiveWriter(new GZIPOutputStream(out), "room-7", "b.example");
 * archive.message("a.example", first);
 * archive.leaf("a.example", erasedLeafHash);
 * archive.seal(sealOfTwo, null);
 * archive.end(message -> queue.submit(message).toCompletableFuture().join());
 * }</pre>
 *
 * <p>The order of the lines is the caller's: {@link Audit} is what checks it. An argument that
 * could be in no archive of this conversation throws {@link IllegalArgumentException}.
 */
public final class ArchiveWriter {
  /** The context in which an exporter signs an archive's lines. */
  public static final String CONTEXT = "splicesig/archive";

  /** JSON can take six bytes for one of text, so a longer body goes as base64, for a short line. */
  static final int MAX_TEXT_BYTES = 1 << 20;

  private static final JsonDocuments DOCUMENTS = new JsonDocuments(0);

  private final String conversation;
  private final String exporter;
  private final HashingOutputStream hashed;
  private final JsonGenerator json;
  private final OutputStream out;
  private boolean ended;

  /**
   * Writes the first line. {@code out} is written to in pieces of some kilobytes, and not closed.
   */
  public ArchiveWriter(OutputStream out, String conversation, String exporter) throws IOException {
    this.out = out;
    this.conversation = ConversationName.require(conversation);
    this.exporter = Origins.require(exporter);
    hashed = new HashingOutputStream(Hashing.sha256(), out);
    json = MessageWriter.generator(hashed).setRootValueSeparator(null);
    startLine();
    json.writeNumberField("archive", 1);
    json.writeStringField("conversation", conversation);
    json.writeStringField("exporter", this.exporter);
    endLine();
  }

  /** Writes an origin's key document, given as JSON: once, and before that origin's other lines. */
  public void keys(byte[] document) throws IOException {
    try {
      KeyDocument.parse(document);
      startLine();
      json.writeFieldName("keys");
      DOCUMENTS.read(
          document,
          0,
          document.length,
          parser -> {
            json.copyCurrentStructure(parser);
            return json;
          });
    } catch (MalformedException e) {
      throw new IllegalArgumentException(e.reason(), e);
    }
    endLine();
  }

  /** Writes the next message of an origin's sequence. One without its bytes goes as its leaf. */
  public void message(String origin, SaltedMessage message) throws IOException {
    requireOfConversation(message.message());
    byte[] body = MessageValue.of(message.message()).rawBytes();
    if (body == null) {
      leaf(origin, message.leafHash());
      return;
    }
    startLineOf(origin);
    MessageWriter.writeBase64("salt", message.salt(), json);
    writeBody(body);
    endLine();
  }

  /** Writes the next message of an origin's sequence, of which only the leaf hash is left. */
  public void leaf(String origin, byte[] leafHash) throws IOException {
    Sequence.requireHash(leafHash);
    startLineOf(origin);
    MessageWriter.writeBase64("leaf", leafHash, json);
    endLine();
  }

  /** Writes a seal, where its origin's sequence has exactly its size. */
  public void seal(SignedMessage seal, @Nullable Timestamp timestamp) throws IOException {
    writeSigned("seal", requireSeal(seal), timestamp);
  }

  /**
   * Writes a seal that contradicts the sequence: where that has its size or, if it is longer, after
   * its origin's last seal.
   */
  public void branch(SignedMessage seal, @Nullable Timestamp timestamp) throws IOException {
    writeSigned("branch", requireSeal(seal), timestamp);
  }

  /** Writes a valid message that no seal in the archive holds. */
  public void signed(SignedMessage message) throws IOException {
    requireOfConversation(message.message());
    writeSigned("signed", message, null);
  }

  /**
   * Writes the last line, and flushes the stream.
   *
   * @param signer signs, as the exporter, the one message that it is given
   */
  public void end(Function<Message, SignedMessage> signer) throws IOException {
    requireOpen();
    json.flush();
    Message lines = Message.ofDigest(hashed.hash().asBytes(), CONTEXT);
    ended = true;
    SignedMessage end = signer.apply(lines);
    checkArgument(
        end.origin().equals(exporter) && end.message().equals(lines),
        "the end must be the given message, signed by %s",
        exporter);
    try (JsonGenerator last = MessageWriter.generator(out)) {
      last.writeStartObject();
      last.writeFieldName("end");
      MessageWriter.write(end, last);
      last.writeEndObject();
      last.writeRaw('\n');
    }
    out.flush();
  }

  private void writeSigned(String name, SignedMessage signed, @Nullable Timestamp timestamp)
      throws IOException {
    startLine();
    json.writeObjectFieldStart(name);
    json.writeStringField("origin", signed.origin());
    json.writeStringField("context", signed.message().context());
    byte[] body = MessageValue.of(signed.message()).rawBytes();
    if (body == null) {
      MessageWriter.writeBase64("digest", signed.message().digest(), json);
    } else {
      writeBody(body);
    }
    MessageWriter.writeBase64("signature", signed.signature(), json);
    json.writeEndObject();
    if (timestamp != null) {
      MessageWriter.writeBase64("timestamp", timestamp.toBytes(), json);
    }
    endLine();
  }

  private void writeBody(byte[] body) throws IOException {
    if (body.length <= MAX_TEXT_BYTES && Utf8.isWellFormed(body)) {
      json.writeFieldName("text");
      json.writeUTF8String(body, 0, body.length);
    } else {
      MessageWriter.writeBase64("data", body, json);
    }
  }

  private SignedMessage requireSeal(SignedMessage seal) {
    try {
      checkArgument(
          Seal.parse(seal).conversation().equals(conversation),
          "the seal is of another conversation");
    } catch (MalformedException e) {
      throw new IllegalArgumentException(e.reason(), e);
    }
    return seal;
  }

  private void requireOfConversation(Message message) {
    checkArgument(message.context().equals(conversation), "the message is of another conversation");
    byte[] body = MessageValue.of(message).rawBytes();
    checkArgument(
        body == null || body.length <= ArchiveLimits.MAX_MESSAGE_BYTES,
        "a message in an archive may have at most %s bytes",
        ArchiveLimits.MAX_MESSAGE_BYTES);
  }

  private void requireOpen() {
    checkState(!ended, "the archive has ended");
  }

  private void startLineOf(String origin) throws IOException {
    String folded = Origins.require(origin);
    startLine();
    json.writeStringField("origin", folded);
  }

  private void startLine() throws IOException {
    requireOpen();
    json.writeStartObject();
  }

  private void endLine() throws IOException {
    json.writeEndObject();
    json.writeRaw('\n');
  }
}
