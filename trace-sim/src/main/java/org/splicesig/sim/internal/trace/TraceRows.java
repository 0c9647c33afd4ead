package org.splicesig.sim.internal.trace;

import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/**
 * A trace's rows, in a mapped temporary file. So the heap does not grow with them, they can be
 * sorted in place, and many copies can read them at different places at once.
 */
public final class TraceRows {
  static final int MAX = 100_000_000;

  private static final int USER = 8;
  private static final int CONVERSATION = 12;
  private static final int BYTES = 16;
  private static final int WIDTH = 20;

  private final ByteBuffer file;

  private TraceRows(ByteBuffer file) {
    this.file = file;
  }

  public int size() {
    return file.capacity() / WIDTH;
  }

  /** Returns the microseconds since the first row. */
  public long micros(int row) {
    return file.getLong(row * WIDTH);
  }

  public int user(int row) {
    return file.getInt(row * WIDTH + USER);
  }

  public int conversation(int row) {
    return file.getInt(row * WIDTH + CONVERSATION);
  }

  public int bytes(int row) {
    return file.getInt(row * WIDTH + BYTES);
  }

  /** Returns the first row at or after a time, or the size if there is none. */
  public int firstAt(long micros) {
    int low = 0;
    for (int high = size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (micros(middle) < micros) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  void setMicros(int row, long micros) {
    file.putLong(row * WIDTH, micros);
  }

  void renumber(int[] users, int[] conversations) {
    for (int row = 0; row < size(); row++) {
      file.putInt(row * WIDTH + USER, users[user(row)]);
      file.putInt(row * WIDTH + CONVERSATION, conversations[conversation(row)]);
    }
  }

  /** Sorts the rows in place, and counts time from the first. */
  TraceRows sorted() {
    it.unimi.dsi.fastutil.Arrays.quickSort(0, size(), this::compare, this::swap);
    for (int row = size() - 1; row >= 0; row--) {
      setMicros(row, micros(row) - micros(0));
    }
    return this;
  }

  private int compare(int a, int b) {
    int order = Long.compare(micros(a), micros(b));
    for (int field = USER; order == 0 && field < WIDTH; field += Integer.BYTES) {
      order = Integer.compare(file.getInt(a * WIDTH + field), file.getInt(b * WIDTH + field));
    }
    return order;
  }

  private void swap(int a, int b) {
    for (int field = 0; field < WIDTH; field += Integer.BYTES) {
      int held = file.getInt(a * WIDTH + field);
      file.putInt(a * WIDTH + field, file.getInt(b * WIDTH + field));
      file.putInt(b * WIDTH + field, held);
    }
  }

  /** Writes the file. The mapping outlives both the channel and the file's name. */
  static final class Appender implements Closeable {
    private final FileChannel channel = ScratchFiles.open();
    private final DataOutputStream out = ScratchFiles.writer(channel);
    private int size;

    Appender() throws IOException {}

    int size() {
      return size;
    }

    void add(long micros, int user, int conversation, int bytes) throws IOException {
      out.writeLong(micros);
      out.writeInt(user);
      out.writeInt(conversation);
      out.writeInt(bytes);
      size++;
    }

    TraceRows finish() throws IOException {
      out.flush();
      return new TraceRows(channel.map(FileChannel.MapMode.READ_WRITE, 0, (long) size * WIDTH));
    }

    @Override
    public void close() throws IOException {
      channel.close();
    }
  }
}
