package org.splicesig.gateway.internal.config;

import java.io.IOException;
import java.time.Duration;
import org.splicesig.netty.internal.http.HttpLimits;

/** The {@code [limits]} table. */
public record RequestLimits(
    int messageBytes,
    int requestBytes,
    int requestMessages,
    int queueMessages,
    long memoryBytes,
    int connections,
    Duration stall,
    Duration idle,
    Duration silence,
    Duration shutdown) {
  private static final int MIB = 1 << 20;

  /** Heap for each connection by default: about twice what its buffers can hold. */
  private static final int CONNECTION_BYTES = 128 << 10;

  static RequestLimits read(Section limits) throws IOException {
    limits.only(
        "message_bytes",
        "request_bytes",
        "request_messages",
        "queue_messages",
        "memory_bytes",
        "connections",
        "stall_seconds",
        "idle_seconds",
        "silence_seconds",
        "shutdown_seconds");
    long heap = Runtime.getRuntime().maxMemory();
    return new RequestLimits(
        (int) limits.integer("message_bytes", MIB, 1, 256 * MIB),
        (int) limits.integer("request_bytes", 16 * MIB, 1, 1024 * MIB),
        (int) limits.integer("request_messages", 10_000, 1, 1_000_000),
        (int) limits.integer("queue_messages", 65_536, 1, 10_000_000),
        limits.integer("memory_bytes", Math.min(heap / 2, 1024 * MIB), MIB, 1L << 40),
        (int)
            limits.integer("connections", Math.min(heap / CONNECTION_BYTES, 10_000), 1, 1_000_000),
        limits.seconds("stall_seconds", 30, 0.1),
        limits.seconds("idle_seconds", 120, 0.1),
        limits.seconds("silence_seconds", 50, 0.1),
        limits.seconds("shutdown_seconds", 30, 0));
  }

  public HttpLimits forListener() {
    return new HttpLimits(connections, requestBytes, idle, stall);
  }
}
