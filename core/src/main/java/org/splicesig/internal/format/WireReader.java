package org.splicesig.internal.format;

import java.io.IOException;

/** A cursor over protobuf bytes that allocates nothing. */
final class WireReader {
  private static final byte[] EMPTY = new byte[0];

  /** How deep groups may nest, as in protobuf's own reader. */
  private static final int MAX_GROUP_DEPTH = 100;

  private static final int VARINT = 0;
  private static final int FIXED64 = 1;
  private static final int BYTES = 2;
  private static final int GROUP_START = 3;
  private static final int GROUP_END = 4;
  private static final int FIXED32 = 5;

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
    at = tagAt;
    skipValue((int) varint(bytes.length), 0);
  }

  // As in protobuf's own reader, a tag or a length is its low 32 bits.
  private void skipValue(int tag, int depth) throws IOException {
    if (tag >>> 3 == 0) {
      throw new IOException("a field has the number 0");
    }
    switch (tag & 7) {
      case VARINT -> varint(bytes.length);
      case FIXED64 -> skip(Long.BYTES);
      case BYTES -> skip((int) varint(bytes.length));
      case GROUP_START -> skipGroup(tag - GROUP_START + GROUP_END, depth + 1);
      case FIXED32 -> skip(Integer.BYTES);
      default ->
          throw new IOException("a field has no known type, or ends a group that never began");
    }
  }

  private void skipGroup(int endTag, int depth) throws IOException {
    if (depth > MAX_GROUP_DEPTH) {
      throw new IOException("groups are nested too deep");
    }
    for (int tag; (tag = (int) varint(bytes.length)) != endTag; ) {
      skipValue(tag, depth);
    }
  }

  private void skip(int length) throws IOException {
    if (length < 0 || length > bytes.length - at) {
      throw new IOException("a field is cut short");
    }
    at += length;
  }
}
