package org.splicesig.cli.lines;

import java.io.Closeable;
import java.io.FileInputStream;
import java.io.Flushable;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.splicesig.MalformedException;
import org.splicesig.cli.CommandException;
import org.splicesig.cli.Session;
import org.splicesig.json.JsonDocuments;

/**
 * Splits input at each LF, without decoding it. A last line needs no LF. A line that fits the
 * buffer is looked at in place, and a longer one is streamed through it, so no line is ever held
 * just to find its end.
 */
public final class LineReader implements Closeable {
  static final int BUFFER_BYTES = 1 << 17;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final ReadAhead input;
  private final Closeable source;
  private final String name;
  private final double size;
  private final byte[] buffer = new byte[BUFFER_BYTES];

  /** The unread part of the line that is in the buffer is {@code [start, stop)}. */
  private int start;

  private int stop;

  /** The end of what the buffer holds. If {@code stop} is before it, an LF is at {@code stop}. */
  private int filled;

  /** Whether the line goes on past {@code stop}. */
  private boolean goesOn;

  private long bufferOffset;
  private long lineOffset;
  private long number;

  /** Makes a reader that closes {@code source}, not {@code in}. An unknown size is NaN. */
  private LineReader(InputStream in, Closeable source, String name, double size) {
    this.input = new ReadAhead(in, name);
    this.source = source;
    this.name = name;
    this.size = size;
  }

  /** Reads a stream, which it leaves open. */
  public static LineReader of(InputStream in, String name) {
    return new LineReader(in, () -> {}, name, Double.NaN);
  }

  /** Reads {@code file}, or standard input if that is null or {@code -}. */
  public static LineReader open(@Nullable Path file, Session session) throws IOException {
    if (file == null || file.toString().equals("-")) {
      return of(session.in(), "standard input");
    }
    file.getFileSystem().provider().checkAccess(file, AccessMode.READ);
    if (Files.isDirectory(file)) {
      throw new CommandException(file + ": this is a directory");
    }
    double size = Files.isRegularFile(file) ? Files.size(file) : Double.NaN;
    // Files.newInputStream cannot say how many bytes a named pipe has available.
    InputStream in = new FileInputStream(file.toFile());
    return new LineReader(in, in, file.toString(), size);
  }

  /** Sets what any method that reads will call before it waits for a pipe that has paused. */
  public void onPause(Flushable action) {
    input.onPause(action);
  }

  /** Skips what is left of this line, and returns whether there is another. */
  public boolean next() throws IOException {
    while (goesOn) {
      skipBuffered();
    }
    start = Math.min(stop + 1, filled);
    lineOffset = bufferOffset + start;
    scan();
    if (start == filled) {
      return false;
    }
    number++;
    return true;
  }

  /** Reads until the line's end is in the buffer, or the line fills it. */
  private void scan() throws IOException {
    stop = indexOfLf(start);
    goesOn = false;
    if (stop < filled) {
      return;
    }
    System.arraycopy(buffer, start, buffer, 0, filled - start);
    bufferOffset += start;
    filled -= start;
    start = 0;
    stop = filled;
    while (stop == filled && filled < buffer.length) {
      int count = input.read(buffer, filled, buffer.length - filled);
      if (count < 0) {
        return;
      }
      filled += count;
      stop = indexOfLf(stop);
    }
    goesOn = stop == filled;
  }

  /** Returns {@code filled} if there is none. Signatures make lines long, so it takes words. */
  private int indexOfLf(int from) {
    int at = from;
    for (; at <= filled - Long.BYTES; at += Long.BYTES) {
      long word = (long) WORDS.get(buffer, at) ^ 0x0a0a0a0a0a0a0a0aL;
      long zeros = (word - 0x0101010101010101L) & ~word & 0x8080808080808080L;
      if (zeros != 0) {
        return at + Long.numberOfTrailingZeros(zeros) / Byte.SIZE;
      }
    }
    while (at < filled && buffer[at] != '\n') {
      at++;
    }
    return at;
  }

  /** Reads the line, without its LF or CRLF, and stops reading once it is past the limit. */
  public byte[] bytes(int limit) throws IOException, MalformedException {
    byte[] line = goesOn ? stream().readNBytes(limit + 2) : Arrays.copyOfRange(buffer, start, stop);
    boolean crlf = stop < filled && line.length > 0 && line[line.length - 1] == '\r';
    int length = line.length - (crlf ? 1 : 0);
    if (length > limit) {
      throw new MalformedException(
          "the line is longer than the limit of " + limit + " bytes (--max-message)");
    }
    return crlf ? Arrays.copyOf(line, length) : line;
  }

  /** Returns whether this is the first line, none of it is read, and it looks like UTF-16. */
  public boolean startsUtf16() {
    return number == 1 && JsonDocuments.startsUtf16(buffered());
  }

  /** Returns whether {@link #buffered} has the whole line. */
  boolean isShort() {
    return !goesOn;
  }

  /** Returns a view of the line, or of its beginning, which holds until more is read. */
  ByteBuffer buffered() {
    return ByteBuffer.wrap(buffer, start, stop - start);
  }

  /** Passes over bytes of {@link #buffered}. */
  void skip(int count) {
    start += count;
  }

  /** Passes over all of {@link #buffered} in a line that is not short, and reads on. */
  void skipBuffered() throws IOException {
    start = stop;
    scan();
  }

  /** Returns the rest of the line, up to its LF. */
  InputStream stream() {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        if (start == stop && goesOn) {
          scan();
        }
        if (start == stop && length > 0) {
          return -1;
        }
        int count = Math.min(length, stop - start);
        System.arraycopy(buffer, start, into, offset, count);
        start += count;
        return count;
      }
    };
  }

  /** Returns how many bytes of this line have been seen, which is all once it has been read. */
  public long length() {
    return bufferOffset + stop - lineOffset;
  }

  /** Returns the line's number, from 1. */
  public long number() {
    return number;
  }

  /** Returns the input's name, for messages. */
  public String name() {
    return name;
  }

  /** Returns the input's name and the line's number, for messages. */
  public String where() {
    return name + ", line " + number;
  }

  /** Returns the share of the input that is read, or NaN if its size is not known. */
  public double fraction() {
    return (bufferOffset + stop) / size;
  }

  @Override
  public void close() throws IOException {
    input.close();
    source.close();
  }
}
