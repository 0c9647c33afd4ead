package org.splicesig.cli.lines;

import com.google.common.io.ByteStreams;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.splicesig.MalformedException;
import org.splicesig.MessageJson;
import org.splicesig.Outgoing;

/**
 * Reads one JSON message from each line that is not blank. Any line may start with a byte-order
 * mark, as happens when files are joined. After a {@link MalformedException} the next can be read.
 */
public final class JsonLines {
  private static final ByteBuffer BYTE_ORDER_MARK =
      ByteBuffer.wrap(new byte[] {(byte) 0xef, (byte) 0xbb, (byte) 0xbf});

  /** A control character takes six bytes in JSON. */
  private static final long ESCAPE_BYTES = 6;

  /** The longest signature in base64, and then some for other members. */
  private static final long OTHER_BYTES = 8 << 20;

  private final LineReader lines;
  private final MessageJson json;
  private final long maxLineBytes;

  public JsonLines(LineReader lines, int maxMessageBytes) {
    this.lines = lines;
    json = MessageJson.reader(maxMessageBytes);
    maxLineBytes = ESCAPE_BYTES * maxMessageBytes + OTHER_BYTES;
  }

  /**
   * Goes to the next line that is not blank, and returns whether there is one.
   *
   * @throws IOException also if the input is UTF-16, in which no line could be read
   */
  public boolean next() throws IOException {
    while (lines.next()) {
      ByteBuffer line = lines.buffered();
      if (lines.startsUtf16()) {
        throw new IOException(
            lines.name()
                + ": this is UTF-16, as PowerShell writes it, and JSON lines are UTF-8; convert it"
                + " with: iconv -f UTF-16 -t UTF-8 FILE > NEW");
      }
      int mark = BYTE_ORDER_MARK.remaining();
      if (line.remaining() >= mark && line.slice(line.position(), mark).equals(BYTE_ORDER_MARK)) {
        lines.skip(mark);
      }
      while (!lines.isShort() && isBlank(lines.buffered())) {
        lines.skipBuffered();
      }
      if (!isBlank(lines.buffered())) {
        return true;
      }
    }
    return false;
  }

  private static boolean isBlank(ByteBuffer line) {
    while (line.hasRemaining()) {
      byte b = line.get();
      if (b != ' ' && b != '\t' && b != '\r') {
        return false;
      }
    }
    return true;
  }

  /** Reads this line as a signed message, with its gateway's mark. */
  public MessageJson.Marked marked() throws IOException, MalformedException {
    if (!lines.isShort()) {
      return parseLong(json::parseMarked);
    }
    ByteBuffer line = lines.buffered();
    return json.parseMarked(line.array(), line.arrayOffset() + line.position(), line.remaining());
  }

  /** Reads this line as a message to sign. */
  public Outgoing outgoing(String defaultContext) throws IOException, MalformedException {
    if (!lines.isShort()) {
      return parseLong(line -> json.parseOutgoing(line, defaultContext));
    }
    ByteBuffer line = lines.buffered();
    return json.parseOutgoing(
        line.array(), line.arrayOffset() + line.position(), line.remaining(), defaultContext);
  }

  private interface Parser<T> {
    T parse(InputStream line) throws IOException, MalformedException;
  }

  private <T> T parseLong(Parser<T> parser) throws IOException, MalformedException {
    T value;
    try {
      value = parser.parse(ByteStreams.limit(lines.stream(), maxLineBytes + 1));
    } catch (MalformedException e) {
      // If the limit cut the line short, that is the cause.
      checkLength();
      throw e;
    }
    checkLength();
    return value;
  }

  private void checkLength() throws MalformedException {
    if (lines.length() > maxLineBytes) {
      throw new MalformedException(
          "the line is longer than the limit of " + maxLineBytes + " bytes (see --max-message)");
    }
  }
}
