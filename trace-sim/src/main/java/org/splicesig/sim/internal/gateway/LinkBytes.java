package org.splicesig.sim.internal.gateway;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.List;
import org.splicesig.Bundle;
import org.splicesig.Message;
import org.splicesig.SignedMessage;

/** Counts what one link carries both ways: the frames of federation.proto, on a WebSocket. */
final class LinkBytes {
  private static final int BATCH_ID = 24;

  /** Whatever the dialler sends has a mask. */
  private static final int MASK = 4;

  private static final int FLAG = 2;
  private static final long PING_NANOS = SECONDS.toNanos(15);

  private long total;
  private long lastUsed;

  /** Counts a batch that holds a bundle. */
  void bundle(Bundle bundle, long time) {
    long bytes = field(bundle.origin().length()) + field(bundle.signatureLength());
    String conversation = "";
    for (Message message : bundle.messages()) {
      long name = message.context().equals(conversation) ? 0 : field(message.context().length());
      conversation = message.context();
      bytes += field(name + field(GatewayModel.length(message)));
    }
    batch(field(bytes), time);
  }

  /** Counts a batch of seals, which share one copy of their root signature. */
  void seals(List<SignedMessage> seals, int rootBytes, long time) {
    long bytes = field(rootBytes);
    for (SignedMessage seal : seals) {
      bytes +=
          field(
              field(seal.origin().length())
                  + field(GatewayModel.length(seal.message()))
                  + field(seal.signatureLength() - field(rootBytes)));
    }
    batch(bytes, time);
  }

  /** Counts the pings since the last batch, this batch, and its acknowledgement. */
  private void batch(long contents, long time) {
    total += Math.max(0, time - lastUsed) / PING_NANOS * (2 * framed(0) + MASK);
    lastUsed = time;
    total += MASK + framed(field(field(BATCH_ID) + contents));
    total += framed(field(field(BATCH_ID) + FLAG));
  }

  long total() {
    return total;
  }

  /** Returns the size of a protobuf field with so many bytes in it. */
  static long field(long bytes) {
    int bits = Long.SIZE - Long.numberOfLeadingZeros(bytes | 1);
    return 1 + (bits + 6) / 7 + bytes;
  }

  /** Returns the size of a WebSocket frame with so many bytes in it (RFC 6455, section 5.2). */
  private static long framed(long bytes) {
    return bytes + (bytes < 126 ? 2 : bytes < 65_536 ? 4 : 10);
  }
}
