package org.splicesig.benchmarks.federation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.net.URLConnection;
import java.util.HexFormat;
import org.splicesig.benchmarks.gateway.GatewayProcess;

/**
 * Reads a conversation, and fails unless each message is whole and is the next of its {@link
 * Writer}. It searches a page and does not parse it, since it shares the machine with the gateways.
 */
final class CheckingReader {
  private static final String NEXT = "\"next\":\"";

  private final GatewayProcess receiver;
  private final String conversation;
  private final int[] expected;
  private byte[] buffer = {};
  private String after = "";
  private long count;

  CheckingReader(GatewayProcess receiver, String conversation, SendLoad shape) {
    this.receiver = receiver;
    this.conversation = conversation;
    expected = new int[shape.connections()];
  }

  long count() {
    return count;
  }

  /** Reads the next page, and returns how many messages it had. */
  int page(int limit, int waitSeconds) throws IOException {
    String page =
        fetch(
            "/v1/messages?conversation=%s&limit=%s&wait=%s%s"
                .formatted(conversation, limit, waitSeconds, after));
    int found = 0;
    for (int at = page.indexOf(MessageSource.TEXT);
        at >= 0;
        at = page.indexOf(MessageSource.TEXT, at)) {
      at += MessageSource.TEXT.length();
      long label = HexFormat.fromHexDigitsToLong(page, at, at + MessageSource.LABEL);
      int writer = (int) (label >>> Integer.SIZE);
      if ((int) label != expected[writer]++
          || !page.startsWith(MessageSource.FILLER, at + MessageSource.LABEL)) {
        throw new IOException(
            "expected message %s of writer %s, and read %s"
                .formatted(
                    expected[writer] - 1,
                    writer,
                    page.substring(at, at + GatewayProcess.MESSAGE_BYTES)));
      }
      found++;
    }
    int cursor = page.lastIndexOf(NEXT) + NEXT.length();
    after = "&after=" + page.substring(cursor, page.indexOf('"', cursor));
    count += found;
    return found;
  }

  /** Reads until it has had {@code total} messages, which have all been sent. */
  void readTo(long total, int limit) throws IOException {
    while (count < total) {
      if (page(limit, 30) == 0) {
        throw new IOException("only " + count + " of " + total + " messages came");
      }
    }
  }

  /** Fails unless there have been {@code total} messages, and there are no more. */
  void requireEnd(long total) throws IOException {
    if (page(1, 0) > 0 || count != total) {
      throw new IOException(total + " messages were sent, and " + count + " read");
    }
  }

  private String fetch(String path) throws IOException {
    URLConnection connection = receiver.uri().resolve(path).toURL().openConnection();
    connection.setRequestProperty("Authorization", receiver.authorization());
    try (InputStream body = connection.getInputStream()) {
      int length = connection.getContentLength();
      if (length > buffer.length) {
        buffer = new byte[2 * length];
      }
      return new String(buffer, 0, body.readNBytes(buffer, 0, length), ISO_8859_1);
    }
  }
}
