package org.splicesig.kafka;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A worker cannot start or go on. The message names the cause in one line, and holds no secret. */
public final class WorkerException extends IOException {
  /** Makes one whose message names the cause in one line. */
  public WorkerException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
