package org.splicesig;

import org.jspecify.annotations.Nullable;

/** The key gave no good root signature: it threw, took too long, or signed with another key. */
public final class SigningException extends RuntimeException {
  /** Makes one whose message names the cause in one line. */
  public SigningException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
