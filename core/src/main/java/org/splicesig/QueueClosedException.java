package org.splicesig;

import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** The queue was closed before it accepted this work, or gave up on it when time ran out. */
public final class QueueClosedException extends RejectedExecutionException {
  /** Makes one whose message names the cause in one line. */
  public QueueClosedException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
