package org.splicesig.sim;

import java.io.IOException;

/** A trace that cannot be read. The message names the file, the line and the cause. */
public final class TraceException extends IOException {
  public TraceException(String message) {
    super(message);
  }
}
