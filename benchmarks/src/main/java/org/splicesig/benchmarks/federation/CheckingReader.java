package org.splicesig.benchmarks.federation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.net.URLConnection;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.splicesig.benchmarks.gateway.GatewayProcess;

/**
 * Reads a load's conversations, and fails unless each message is whole and comes after the last of
 * its {@link MessageSource} there. It searches a page and does not parse it, since it shares the
 * machine with the gateways.
 */
final class CheckingReader {
  private static final String NEXT = "\"next\":\"";

  private final GatewayProcess receiver;
  private final SendLoad shape;

  /** The query of each stream: one for all conversations where the gateway can, or one for each. */
  private final List<String> streams;

  private final String[] after;

  /** The least number that may come next, by conversation and source. */
  private final int[][] expected;

  private byte[] buffer = {};
  private int turn;
  private long count;

  CheckingReader(GatewayProcess receiver, String name, SendLoad shape) {
    this.receiver = receiver;
    this.shape = shape;
    String format = shape.bundles() ? "&format=bundles" : "";
    streams =
        shape.bundles() && shape.conversations() > 1
            ? List.of("prefix=" + name + "/" + format)
            : IntStream.range(0, shape.conversations())
                .mapToObj(each -> "conversation=" + name + shape.suffix(each) + format)
                .toList();
    after = new String[streams.size()];
    Arrays.fill(after, "");
    expected = new int[shape.conversations()][shape.connections()];
  }

  long count() {
    return count;
  }

  /** Reads the next page that has any messages, if one comes in time, and returns how many. */
  int page(int limit, int waitSeconds) throws IOException {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(waitSeconds);
    int found = 0;
    for (int tried = 0;
        found == 0 && (tried < streams.size() || System.nanoTime() - deadline < 0);
        tried++) {
      turn = (turn + 1) % streams.size();
      found = pageOfTurn(limit, streams.size() == 1 ? waitSeconds : 0);
    }
    return found;
  }

  private int pageOfTurn(int limit, int waitSeconds) throws IOException {
    String page =
        fetch(
            "/v1/messages?"
                + streams.get(turn)
                + "&limit="
                + limit
                + "&wait="
                + waitSeconds
                + after[turn]);
    int found = 0;
    for (int at = page.indexOf(MessageSource.TEXT);
        at >= 0;
        at = page.indexOf(MessageSource.TEXT, at)) {
      at += MessageSource.TEXT.length();
      long label = HexFormat.fromHexDigitsToLong(page, at, at + MessageSource.LABEL);
      int writer = (int) (label >>> Integer.SIZE);
      int[] next = expected[shape.conversationOf(label)];
      if ((int) label < next[writer]
          || !page.startsWith(MessageSource.FILLER, at + MessageSource.LABEL)) {
        throw new IOException(
            "expected message %s or later of writer %s, and read %s"
                .formatted(
                    next[writer], writer, page.substring(at, at + GatewayProcess.MESSAGE_BYTES)));
      }
      next[writer] = (int) label + 1;
      found++;
    }
    int cursor = page.lastIndexOf(NEXT) + NEXT.length();
    after[turn] = "&after=" + page.substring(cursor, page.indexOf('"', cursor));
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
