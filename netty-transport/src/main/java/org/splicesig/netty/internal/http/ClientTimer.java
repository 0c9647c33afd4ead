package org.splicesig.netty.internal.http;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/**
 * What the server awaits from one connection's client, and whether that has taken too long. The
 * event loop sets it, and any thread may ask.
 */
final class ClientTimer {
  private static final Duration STALL_WHEN_TIGHT = Duration.ofSeconds(2);
  private static final Duration LINGER = Duration.ofSeconds(5);

  enum Awaited {
    /** The whole head of a request. */
    HEAD,
    /** The next slice of a body or a reply. */
    PROGRESS,
    /** The client's end of a connection that the server has ended. Nothing follows this. */
    CLOSE,
    /** Nothing: it is the server's turn. */
    NOTHING
  }

  private final HttpLimits limits;
  private final BooleanSupplier memoryIsTight;
  private volatile long since = System.nanoTime();
  private volatile Awaited awaited = Awaited.HEAD;

  ClientTimer(HttpLimits limits, BooleanSupplier memoryIsTight) {
    this.limits = limits;
    this.memoryIsTight = memoryIsTight;
  }

  void await(Awaited next) {
    if (!awaitsClose()) {
      since = System.nanoTime();
      awaited = next;
    }
  }

  boolean awaitsClose() {
    return awaited == Awaited.CLOSE;
  }

  /** Returns for how long there has been no request, or 0 if there is one. */
  long idleNanos(long now) {
    Awaited current = awaited;
    return current == Awaited.HEAD || current == Awaited.CLOSE ? now - since : 0;
  }

  boolean isOverdue() {
    return switch (awaited) {
      case HEAD -> hasPassed(limits.idle());
      case PROGRESS ->
          hasPassed(limits.stall())
              || (hasPassed(STALL_WHEN_TIGHT) && memoryIsTight.getAsBoolean());
      case CLOSE -> hasPassed(LINGER);
      case NOTHING -> false;
    };
  }

  private boolean hasPassed(Duration time) {
    return System.nanoTime() - since > time.toNanos();
  }
}
