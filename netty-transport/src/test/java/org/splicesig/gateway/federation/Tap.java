package org.splicesig.gateway.federation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.splicesig.federation.transport.Transport;

/** Keeps what a {@link Relay} carries for one link. */
final class Tap {
  private final ByteArrayOutputStream dialler = new ByteArrayOutputStream();
  private final ByteArrayOutputStream dialled = new ByteArrayOutputStream();

  void take(byte[] bytes, int count, boolean forward) {
    (forward ? dialler : dialled).write(bytes, 0, count);
  }

  /** Returns a line for each frame: who sent it, and its bytes in base64. */
  List<String> lines() {
    List<String> lines = new ArrayList<>();
    decode("dialler", dialler, /* masked= */ true, lines);
    decode("dialled", dialled, /* masked= */ false, lines);
    return lines;
  }

  private static void decode(
      String role, ByteArrayOutputStream sent, boolean masked, List<String> lines) {
    var channel =
        new EmbeddedChannel(new WebSocket13FrameDecoder(masked, false, Transport.MAX_FRAME_BYTES));
    int head = sent.toString(ISO_8859_1).indexOf("\r\n\r\n") + 4;
    channel.writeInbound(Unpooled.wrappedBuffer(sent.toByteArray()).skipBytes(head));
    for (WebSocketFrame frame; (frame = channel.readInbound()) != null; frame.release()) {
      if (frame instanceof BinaryWebSocketFrame) {
        lines.add(
            role + " " + Base64.getEncoder().encodeToString(ByteBufUtil.getBytes(frame.content())));
      }
    }
  }
}
