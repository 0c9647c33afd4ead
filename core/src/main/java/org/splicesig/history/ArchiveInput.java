package org.splicesig.history;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import org.splicesig.MalformedException;

/**
 * Gives an archive's lines as the exporter signed them, however the file was saved since: unzipped,
 * and without byte-order marks, carriage returns at their ends, or blank lines. It holds one line.
 */
final class ArchiveInput implements AutoCloseable {
  private static final byte[] GZIP = {0x1f, (byte) 0x8b};
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xef, (byte) 0xbb, (byte) 0xbf};
  private static final int CHUNK = 1 << 16;

  /** The longest line, with a byte-order mark and CRLF. */
  private static final int MAX_BUFFER = ArchiveLimits.MAX_LINE_BYTES + 5;

  private final InputStream source;
  private @Nullable InputStream plain;

  /** What has been read and not yet given is {@code [start, filled)}. */
  private byte[] buffer = new byte[CHUNK];

  private int start;
  private int filled;
  private long number;

  ArchiveInput(InputStream source) {
    this.source = source;
  }

  /** Returns the number, from 1, of the line last given, or of the one that could not be. */
  long number() {
    return number;
  }

  /** Returns a view of the next line, which holds until the next call, or null at the end. */
  @Nullable ByteBuffer next() throws IOException, MalformedException {
    while (true) {
      number++;
      int lf = findLineEnd();
      if (start == filled) {
        return null;
      }
      int from = start + (startsWithMark(lf) ? BYTE_ORDER_MARK.length : 0);
      int to = lf;
      start = Math.min(lf + 1, filled);
      while (to > from && buffer[to - 1] == '\r') {
        to--;
      }
      if (to - from > ArchiveLimits.MAX_LINE_BYTES) {
        throw tooLong();
      }
      if (!isBlank(from, to)) {
        return ByteBuffer.wrap(buffer, from, to - from);
      }
    }
  }

  /** Reads until the buffer has the whole line, and returns where its LF is, or the input's end. */
  private int findLineEnd() throws IOException, MalformedException {
    int at = start;
    while (true) {
      for (; at < filled; at++) {
        if (buffer[at] == '\n') {
          return at;
        }
      }
      at -= start;
      makeRoom();
      int count = read();
      if (count < 0) {
        return filled;
      }
      filled += count;
    }
  }

  private void makeRoom() throws MalformedException {
    if (start > 0) {
      System.arraycopy(buffer, start, buffer, 0, filled - start);
      filled -= start;
      start = 0;
    } else if (filled == MAX_BUFFER) {
      throw tooLong();
    } else if (filled == buffer.length) {
      // From 8 MiB straight to the limit, or two large buffers would be held at once.
      buffer = Arrays.copyOf(buffer, filled >= MAX_BUFFER / 4 ? MAX_BUFFER : 2 * filled);
    }
  }

  private int read() throws IOException, MalformedException {
    try {
      if (plain == null) {
        plain = unzipped(source);
      }
      return plain.read(buffer, filled, Math.min(CHUNK, buffer.length - filled));
    } catch (ZipException | EOFException e) {
      throw new MalformedException("the gzip data is damaged or cut short");
    }
  }

  private static InputStream unzipped(InputStream source) throws IOException {
    var in =
        new PushbackInputStream(source, GZIP.length) {
          /** Or gzip would take a pause between two of its members for the end of the file. */
          @Override
          public int available() {
            return 1;
          }

          @Override
          public void close() {}
        };
    byte[] first = in.readNBytes(GZIP.length);
    in.unread(first);
    return Arrays.equals(first, GZIP) ? new GZIPInputStream(in, CHUNK) : in;
  }

  private boolean startsWithMark(int lf) {
    int length = BYTE_ORDER_MARK.length;
    return lf - start >= length
        && Arrays.equals(buffer, start, start + length, BYTE_ORDER_MARK, 0, length);
  }

  private boolean isBlank(int from, int to) {
    for (int at = from; at < to; at++) {
      if (buffer[at] != ' ' && buffer[at] != '\t' && buffer[at] != '\r') {
        return false;
      }
    }
    return true;
  }

  private static MalformedException tooLong() {
    return MalformedException.ofTooLarge(
        "the line is longer than the limit of " + (ArchiveLimits.MAX_LINE_BYTES >> 20) + " MiB");
  }

  /** Frees gzip's memory, and leaves the source open. */
  @Override
  public void close() throws IOException {
    if (plain != null) {
      plain.close();
    }
  }
}
