package org.splicesig.benchmarks.federation;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Collections.nCopies;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import org.splicesig.benchmarks.gateway.GatewayProcess;
import org.splicesig.benchmarks.gateway.Load;

/**
 * One connection's messages. Each starts with a label in hex: the writer's number, and then its own
 * among that writer's. Only the labels, conversations and ids are written anew for a request.
 */
final class MessageSource implements Load.Script {
  static final int LABEL = 16;
  static final String TEXT = "\"text\":\"";
  static final String FILLER = "x".repeat(GatewayProcess.MESSAGE_BYTES - LABEL) + '"';

  private static final String ID = "\"id\":\"";

  private final ByteBuffer request;
  private final SendLoad shape;
  private final int firstLabel;
  private final int firstId;
  private final int firstSuffix;
  private final int stride;
  private long label;

  MessageSource(GatewayProcess sender, String conversation, SendLoad shape, int number) {
    this.shape = shape;
    String message =
        "{\"conversation\":\"%s\",\"to\":[\"%s\"],%s%s}"
            .formatted(
                conversation + shape.suffix(0),
                LinkedGateways.RECEIVER,
                shape.ids() ? ID + "0".repeat(2 * LABEL) + "\"," : "",
                TEXT + "0".repeat(LABEL) + FILLER);
    String whole =
        sender.post(
            "/v1/messages" + (shape.bundles() ? "?format=bundles" : ""),
            "{\"messages\":[" + String.join(",", nCopies(shape.messages(), message)) + "]}");
    request = ByteBuffer.allocateDirect(whole.length()).put(whole.getBytes(US_ASCII));
    firstLabel = whole.indexOf(TEXT) + TEXT.length();
    firstId = whole.indexOf(ID) + ID.length();
    firstSuffix = whole.indexOf(message) + message.indexOf(conversation) + conversation.length();
    stride = message.length() + 1;
    label = (long) number << Integer.SIZE;
    fill();
  }

  /** Ids are random, as UUIDs are, which is the worst case for their index. */
  private void fill() {
    for (int i = 0; i < shape.messages(); i++) {
      request.put(
          firstSuffix + i * stride, shape.suffix(shape.conversationOf(label)).getBytes(US_ASCII));
      put(firstLabel + i * stride, label++);
      if (shape.ids()) {
        put(firstId + i * stride, ThreadLocalRandom.current().nextLong());
        put(firstId + i * stride + LABEL, ThreadLocalRandom.current().nextLong());
      }
    }
  }

  private void put(int at, long value) {
    request.put(at, HexFormat.of().toHexDigits(value).getBytes(US_ASCII));
  }

  @Override
  public ByteBuffer request() {
    return request;
  }

  @Override
  public void served() {
    fill();
  }
}
