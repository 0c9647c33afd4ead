package org.splicesig.netty.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Small files that operators write. */
public final class TextFiles {
  private static final int MAX_BYTES = 1 << 20;

  private TextFiles() {}

  /** Returns a file's UTF-8 without a byte-order mark, or throws with the file and the cause. */
  public static String read(Path file) throws IOException {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    } catch (IOException e) {
      throw unreadable(file, e);
    }
    if (bytes.length > MAX_BYTES || !Utf8.isWellFormed(bytes)) {
      throw new IOException(file + ": must be UTF-8 text of at most 1 MiB");
    }
    return CharMatcher.is('\uFEFF').trimLeadingFrom(new String(bytes, UTF_8));
  }

  /** Returns an exception whose message has the cause, which the JDK often leaves to the type. */
  public static IOException unreadable(Path file, IOException e) {
    String cause = e instanceof FileSystemException failure ? failure.getReason() : e.getMessage();
    if (e instanceof NoSuchFileException) {
      cause = "no such file";
    } else if (e instanceof AccessDeniedException) {
      cause = "permission denied";
    }
    return new IOException(file + ": " + cause, e);
  }
}
