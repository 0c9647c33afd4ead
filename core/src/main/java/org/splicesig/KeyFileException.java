package org.splicesig;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A key file could not be read or written. The message is one line that names the file and the
 * cause, is fit to show to a user, and holds no part of a key or password.
 */
public final class KeyFileException extends IOException {
  /** Makes the message {@code file: reason}, with {@code ?} for any control character. */
  public KeyFileException(Path file, String reason, @Nullable Throwable cause) {
    super(CharMatcher.javaIsoControl().replaceFrom(file + ": " + reason, '?'), cause);
  }
}
