package org.splicesig.netty.internal.http;

import java.time.Duration;

/** How long the server waits for a client, by what it is waiting for. */
record ClientTimeouts(Duration idle, Duration stall) {
  private static final Duration STALL_WHEN_TIGHT = Duration.ofSeconds(2);
  private static final Duration LINGER = Duration.ofSeconds(5);

  enum Awaited {
    /** The whole head of a request. */
    HEAD,
    /** The next slice of a body or a reply. */
    PROGRESS,
    /** The client's end of a connection that the server has ended. */
    CLOSE,
    /** Nothing: it is the server's turn. */
    NOTHING
  }

  long nanos(Awaited awaited, boolean memoryIsTight) {
    return switch (awaited) {
      case HEAD -> idle.toNanos();
      case PROGRESS ->
          memoryIsTight ? Math.min(stall.toNanos(), STALL_WHEN_TIGHT.toNanos()) : stall.toNanos();
      case CLOSE -> LINGER.toNanos();
      case NOTHING -> Long.MAX_VALUE;
    };
  }
}
