package org.splicesig.spi;

import java.nio.file.Path;
import org.splicesig.KeyFileException;
import org.splicesig.internal.keys.KeyContents;
import org.splicesig.internal.keys.KeyFiles;
import org.splicesig.internal.keys.Pem;

/** Reads and writes the file of any kind of key, with the core's own care and error messages. */
public final class KeyFileIo {
  private KeyFileIo() {}

  /** Returns at most the first {@code length} bytes of a file, which may be a pipe. */
  public static byte[] readStart(Path file, int length) throws KeyFileException {
    return KeyFiles.readStart(file, length);
  }

  /** Decodes a file's bytes as UTF-8 or UTF-16, and drops its byte-order marks. */
  public static String text(byte[] file) {
    return KeyContents.text(file);
  }

  /** Returns one PEM block (RFC 7468), each line ending in LF. */
  public static String pem(String label, byte[] der) {
    return Pem.encode(label, der);
  }

  /** Writes a new file, with the promises of {@link org.splicesig.SigningKey#write}. */
  public static void writePrivate(Path file, String pem) throws KeyFileException {
    KeyFiles.writePrivate(file, pem);
  }
}
