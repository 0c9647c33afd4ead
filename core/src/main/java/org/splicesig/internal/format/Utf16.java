package org.splicesig.internal.format;

import java.nio.ByteBuffer;

/** Recognises UTF-16, in which Windows PowerShell writes whatever is sent to a file with ">". */
public final class Utf16 {
  private Utf16() {}

  /** Returns whether the remaining bytes start with the byte-order mark of either order. */
  public static boolean hasMark(ByteBuffer bytes) {
    if (bytes.remaining() < 2) {
      return false;
    }
    char first = bytes.getChar(bytes.position());
    return first == 0xfeff || first == 0xfffe;
  }

  /** Returns whether they start with that mark, or with two ASCII characters of two bytes each. */
  public static boolean startsText(ByteBuffer bytes) {
    if (bytes.remaining() < 4) {
      return hasMark(bytes);
    }
    int pair = bytes.getInt(bytes.position());
    return hasMark(bytes) || (pair != 0 && ((pair & 0xff80ff80) == 0 || (pair & 0x80ff80ff) == 0));
  }
}
