package org.splicesig.gateway;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A gateway refused a request, or its answer was not a gateway's. After a status from 400 to 499 no
 * letter was sent. After any other, the same call is safe to make again, and is the way to find
 * out.
 */
public final class GatewayException extends IOException {
  private static final long serialVersionUID = 1;

  private final int status;
  private final String reason;
  private final @Nullable Duration retryAfter;

  GatewayException(int status, String reason, @Nullable Duration retryAfter) {
    super("HTTP " + status + ": " + reason);
    this.reason = reason;
    this.status = status;
    this.retryAfter = retryAfter;
  }

  /** Returns the HTTP status, which is 200 if the answer claimed success and made no sense. */
  public int status() {
    return status;
  }

  /** Returns one line that names the cause, for a log or a person. Its wording may change. */
  public String reason() {
    return reason;
  }

  /** Returns when the same request is worth sending again, if the gateway said that it is. */
  public Optional<Duration> retryAfter() {
    return Optional.ofNullable(retryAfter);
  }
}
