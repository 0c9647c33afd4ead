package org.splicesig.gateway;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A gateway refused a request, or its answer was not a gateway's. Nothing was promised. */
public final class GatewayException extends IOException {
  private final int status;
  private final @Nullable Duration retryAfter;

  GatewayException(int status, String detail, @Nullable Duration retryAfter) {
    super("HTTP " + status + ": " + detail);
    this.status = status;
    this.retryAfter = retryAfter;
  }

  /** Returns the HTTP status. */
  public int status() {
    return status;
  }

  /** Returns when the same request is worth sending again, if the gateway said that it is. */
  public Optional<Duration> retryAfter() {
    return Optional.ofNullable(retryAfter);
  }
}
