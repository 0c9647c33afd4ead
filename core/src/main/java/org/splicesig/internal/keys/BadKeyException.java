package org.splicesig.internal.keys;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A key that cannot be used. The message is one line, fit to show, and holds no secret. */
final class BadKeyException extends IllegalArgumentException {
  BadKeyException(String reason) {
    super(reason);
  }

  BadKeyException(String reason, @Nullable Throwable cause) {
    super(reason, cause);
  }

  /** A step that decodes untrusted bytes. */
  interface Decoding<T> {
    T run() throws IOException;
  }

  /**
   * Runs {@code step}, and gives {@code reason} for any failure that has none of its own.
   * BouncyCastle's decoders signal bad input with unchecked exceptions of many types.
   */
  static <T> T orRefuse(String reason, Decoding<T> step) {
    try {
      return step.run();
    } catch (BadKeyException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw new BadKeyException(reason, e);
    }
  }
}
