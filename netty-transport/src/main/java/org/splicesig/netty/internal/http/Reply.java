package org.splicesig.netty.internal.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An answer to one request.
 *
 * @param body one or more slices, which whoever holds the reply must write or release
 * @param sequel what follows the body, if the answer does not end with it
 */
public record Reply(
    int status,
    String contentType,
    Map<String, String> headers,
    List<ByteBuf> body,
    @Nullable Sequel sequel) {
  public static final String JSON = "application/json";

  /** The most that is written at once, and the least that counts as progress either way. */
  static final int SLICE = 128 << 10;

  /** What follows a reply. */
  public sealed interface Sequel {}

  /**
   * The next part of a stream, asked for once the part before is written.
   *
   * @param mustBeWhole whether to stop short is a failure, which the client has to see
   */
  record More(Supplier<CompletionStage<Reply>> next, boolean mustBeWhole) implements Sequel {}

  /** Whoever answers the request instead, and has the connection from then on. */
  record Takeover(Consumer<Channel> owner) implements Sequel {}

  Reply(int status, String contentType, Map<String, String> headers, List<ByteBuf> body) {
    this(status, contentType, headers, body, null);
  }

  /** Returns a reply that gives the connection to {@code owner}, on its event loop. */
  public static Reply takeover(Consumer<Channel> owner) {
    return new Reply(101, "", Map.of(), List.of(), new Takeover(owner));
  }

  /** Returns this as one part of a stream, which lasts as long as the connection. */
  public Reply streamed(String type, Supplier<CompletionStage<Reply>> next) {
    return new Reply(
        status,
        type,
        Map.of("cache-control", "no-cache", "x-accel-buffering", "no"),
        body,
        new More(next, /* mustBeWhole= */ false));
  }

  /** Returns this as one part of a file, which ends with the first part that is not returned so. */
  public Reply downloaded(Supplier<CompletionStage<Reply>> next) {
    return new Reply(
        status,
        contentType,
        Map.of("cache-control", "no-store", "x-accel-buffering", "no"),
        body,
        new More(next, /* mustBeWhole= */ true));
  }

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
