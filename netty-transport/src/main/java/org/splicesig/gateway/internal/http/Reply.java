package org.splicesig.gateway.internal.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * An answer to one request.
 *
 * @param body one or more slices, which whoever holds the reply must write or release
 */
public record Reply(
    int status, String contentType, Map<String, String> headers, List<ByteBuf> body) {
  public static final String JSON = "application/json";

  /** The most that is written at once, and the least that counts as progress either way. */
  static final int SLICE = 128 << 10;

  /** Returns a reply that shares {@code bytes}, which must not change. */
  public static Reply of(int status, String contentType, byte[] bytes) {
    List<ByteBuf> slices = new ArrayList<>(1);
    for (int at = 0; at == 0 || at < bytes.length; at += SLICE) {
      slices.add(Unpooled.wrappedBuffer(bytes, at, Math.min(SLICE, bytes.length - at)));
    }
    return new Reply(status, contentType, Map.of(), slices);
  }

  public Reply with(Map<String, String> headers) {
    return new Reply(status, contentType, headers, body);
  }

  long length() {
    long length = 0;
    for (ByteBuf slice : body) {
      length += slice.readableBytes();
    }
    return length;
  }
}
