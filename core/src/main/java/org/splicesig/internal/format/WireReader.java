package org.splicesig.internal.format;

import com.google.protobuf.CodedInputStream;
import java.io.IOException;

/**
 * A cursor over protobuf bytes that allocates nothing. With {@link CodedInputStream} throughout,
 * decoding was an eighth of the cost of verifying a message; it still skips the unknown fields.
 */
final class WireReader {
  private static final byte[] EMPTY = new byte[0];

  private byte[] bytes = EMPTY;
  private int at;

  void open(byte[] bytes) {
    this.bytes = bytes;
    at = 0;
  }

  /** Lets go of the bytes. */
  void close() {
    bytes = EMPTY;
  }

  int position() {
    return at;
  }

  /** Reads a varint that must end before {@code end}. */
  long varint(int end) throws IOException {
    // Every tag and most lengths have one byte.
    return at < end && bytes[at] >= 0 ? bytes[at++] : longVarint(end);
  }

  private long longVarint(int end) throws IOException {
    long value = 0;
    for (int i = at, shift = 0; shift < Long.SIZE && i < end; i++, shift += 7) {
      value |= (long) (bytes[i] & 0x7f) << shift;
      if (bytes[i] >= 0) {
        at = i + 1;
        return value;
      }
    }
    throw new IOException("a number is cut short or too long");
  }

  /** Reads the length of a field, and returns where the field ends. */
  int fieldEnd() throws IOException {
    long length = varint(bytes.length);
    if (length < 0 || length > bytes.length - at) {
      throw new IOException("a field is cut short");
    }
    return at + (int) length;
  }

  /** Passes over a bytes field; returns its offset in the high half and its length in the low. */
  long span() throws IOException {
    int end = fieldEnd();
    long span = (long) at << 32 | (end - at);
    at = end;
    return span;
  }

  /** Passes over the field whose tag starts at {@code tagAt}. */
  void skipField(int tagAt) throws IOException {
    CodedInputStream in = CodedInputStream.newInstance(bytes, tagAt, bytes.length - tagAt);
    if (!in.skipField(in.readTag())) {
      throw new IOException("a group ends that never began");
    }
    at = tagAt + in.getTotalBytesRead();
  }
}
